#version 460
// variants: LATE EARLY DEPTH
// variants: PLAIN DISCARD MASK PER_SAMPLE STORE INPUT INPUT_SAMPLES NUMBERED

#ifdef EARLY
layout(early_fragment_tests) in;
#endif

// x is the colour. y has four bits of pixels to discard, four of samples to mask, eight of depth, and two flags.
layout(location = 0) flat in uvec3 orders;

layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out uvec4 unsigned_color;
layout(location = 3) out ivec4 signed_color;

#ifdef STORE
layout(binding = 1) buffer Region { uint words[]; };
#endif
#ifdef INPUT
layout(input_attachment_index = 0, binding = 2) uniform subpassInput earlier;
#endif
#ifdef INPUT_SAMPLES
layout(input_attachment_index = 0, binding = 2) uniform subpassInputMS earlier;
#endif

void main() {
    uvec4 bytes = (uvec4(orders.x) >> uvec4(0, 8, 16, 24)) & 255u;
#ifndef PLAIN
    uvec2 pixel = uvec2(gl_FragCoord.xy);
#ifdef STORE
    uint index = pixel.y * 8u + pixel.x;
    if ((orders.y & 0x10000u) != 0u) {
        atomicOr(words[index], 1u << (bytes.g & 31u));
    } else {
        uint count = atomicAdd(words[index], 1u);
        if ((orders.y & 0x20000u) != 0u) bytes.r = count & 255u;
    }
#endif
    if ((orders.y >> ((pixel.y & 1u) * 2u + (pixel.x & 1u)) & 1u) != 0u) discard;
#endif
#if defined(MASK) || defined(PER_SAMPLE)
    gl_SampleMask[0] = ~int(orders.y >> 4 & 15u);
#endif
#ifdef PER_SAMPLE
    bytes.b = (bytes.b + 40u * uint(gl_SampleID)) & 255u;
#endif
#ifdef NUMBERED
    bytes.b = (bytes.b + 40u * uint(gl_PrimitiveID / 2)) & 255u;
#endif
#ifdef DEPTH
    gl_FragDepth = 0.25 + float(orders.y >> 8 & 255u) / 64.0;
#endif
    vec4 color = vec4(bytes) / 255.0;
#ifdef INPUT
    color.rgb = 0.5 * color.rgb + 0.5 * subpassLoad(earlier).rgb;
#endif
#ifdef INPUT_SAMPLES
    color.rgb = 0.5 * color.rgb + 0.5 * subpassLoad(earlier, gl_SampleID).rgb;
#endif
    first = color;
    second = color.gbra;
    unsigned_color = bytes;
    signed_color = ivec4(bytes) - 128;
}
