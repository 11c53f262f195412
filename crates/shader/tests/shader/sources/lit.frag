#version 450
layout(constant_id = 3) const int LIGHTS = 2;
layout(constant_id = 7) const bool FOG = false;
struct Light {
    vec3 direction;
    float power;
};
layout(set = 1, binding = 2) uniform Scene {
    mat3x2 by_column;
    layout(row_major) mat3x2 by_row;
    float weights[3];
    ivec2 offset;
    Light lights[LIGHTS + 1];
} scene;
layout(set = 0, binding = 0) uniform sampler2DArray layers[4];
layout(set = 0, binding = 1, r32ui) uniform uimage2D counts;
layout(set = 0, binding = 2) uniform textureCube unused;
layout(set = 0, binding = 3) readonly buffer Table { uint size; vec2 entries[]; };
layout(set = 0, binding = 4) buffer Result { float brightest; };
layout(push_constant) uniform Push { layout(offset = 16) vec4 tint; int layer; } push;
layout(location = 0) in mediump vec2 uv;
layout(location = 1) in Varyings { mat2 frame; flat int material; } varyings;
layout(location = 0) out vec4 colour;

float shade(Light light, inout float total) {
    total += light.power;
    return max(light.direction.z, 0.0);
}

vec4 look_up(sampler2DArray image) {
    return texture(image, vec3(uv, 0));
}

void main() {
    float total = 0.0;
    colour = look_up(layers[push.layer]) * push.tint;
    for (int i = 0; i < LIGHTS && total < 4.0; i++) {
        colour.rgb *= shade(scene.lights[i], total);
    }
    switch (varyings.material) {
    case -1: discard;
    case 2: colour.xy = varyings.frame * entries[size]; break;
    }
    if (FOG) gl_FragDepth = gl_FragCoord.z + float(gl_SampleMaskIn[0]);
    imageAtomicAdd(counts, scene.offset, 1u);
    brightest = total;
}
