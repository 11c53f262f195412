#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Data { f16vec4 halves[2]; int16_t small; };
void main() {
    halves[1] = f16vec4(vec4(halves[0]) * int(small));
}
