#version 450

// Shows the last texel of the mip whose number is in the red byte of the colour.

layout(binding = 0) uniform sampler2D image;

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    int mip = int(round(color.r * 255.0));
    target = texelFetch(image, textureSize(image, mip) - 1, mip);
}
