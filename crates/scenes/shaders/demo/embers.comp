#version 450

// Moves embers up a widening spiral, and sends each back to the plinth when it has burnt out.

layout(local_size_x = 64) in;

struct Ember {
    vec3 position;
    float life;
    vec3 velocity;
    uint generation;
};

layout(binding = 0) buffer Embers { Ember embers[]; };
layout(push_constant) uniform Simulation {
    float timeStep;
    uint steps;
} simulation;

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint bits = (state >> (state >> 28) + 4u ^ state) * 277803737u;
    return float(bits >> 8) / 16777216.0;
}

Ember spawn(uint index, uint generation) {
    uint state = index * 7919u + generation * 104729u;
    float angle = floor(random(state) * 3.0) * 2.094 + random(state) * 0.5;
    vec3 outwards = vec3(cos(angle), 0.0, sin(angle));
    vec3 scatter = vec3(random(state), random(state), random(state)) - 0.5;
    float life = generation == 0u ? 6.0 * random(state) : 3.0 + 3.0 * random(state);
    return Ember(outwards * 1.1 + vec3(0.0, 0.75, 0.0), life, outwards * 0.5 + scatter * 0.7, generation + 1u);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    Ember ember = embers[index];
    for (uint step = 0u; step < simulation.steps; step++) {
        if (ember.life <= 0.0) {
            ember = spawn(index, ember.generation);
        }
        vec3 swirl = vec3(-ember.position.z, 0.0, ember.position.x) * 0.6;
        vec3 pull = vec3(ember.position.x, 0.0, ember.position.z) * -0.6;
        vec3 gust = 0.3 * sin(ember.position.yzx * 2.3);
        vec3 force = swirl + pull + gust + vec3(0.0, 0.7, 0.0) - 0.45 * ember.velocity;
        ember.velocity += force * simulation.timeStep;
        ember.position += ember.velocity * simulation.timeStep;
        ember.life -= simulation.timeStep;
    }
    embers[index] = ember;
}
