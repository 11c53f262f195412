#version 450

layout(push_constant) uniform Caster { mat4 modelToSun; } caster;

layout(location = 0) in vec3 position;

void main() {
    gl_Position = caster.modelToSun * vec4(position, 1.0);
}
