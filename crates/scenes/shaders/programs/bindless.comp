#version 460
#extension GL_EXT_nonuniform_qualifier : require

// Picks descriptors in the ways that engines do. With a `first` of n, it reads counts[n] and counts[0], adds to
// counts[n + 1], samples textures[n] and textures[n + 2] with samplers[1], and writes images[n]. A branch that is never
// taken names samplers[0].

layout(binding = 0) buffer Count { uint value; } counts[];
layout(binding = 1) uniform texture2D textures[8];
layout(binding = 2) uniform sampler samplers[2];
layout(binding = 3, rgba8) writeonly uniform image2D images[4];
layout(push_constant) uniform Choice { uint first; uint never; };

vec4 look_up(texture2D image, bool is_wanted) {
    return is_wanted ? textureLod(sampler2D(image, samplers[1]), vec2(0.5), 0) : vec4(0);
}

vec4 look_up_in(texture2D all[8], uint index) {
    return look_up(all[index], true);
}

void main() {
    vec4 color = look_up(textures[7], never != 0);
    for (uint step = 0; step < 2; step++) {
        color += look_up_in(textures, first + 2 * step);
    }
    atomicAdd(counts[first + 1].value, counts[first].value + counts[0].value);
    if (never != 0) {
        counts[3].value = 0;
        color += textureLod(sampler2D(textures[7], samplers[0]), vec2(0.5), 0);
    }
    imageStore(images[first], imageSize(images[first]) - 1, color);
}
