#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require

// Multiplies the texture of an object's material by its tint.

#include "gpu_driven.glsl"

layout(binding = 0) uniform sampler2D textures[];

layout(location = 0) flat in uint object;
layout(location = 0) out vec4 color;

void main() {
    Material material = pointers.scene.objects[object].material;
    color = material.tint * texture(textures[nonuniformEXT(material.texture_index)], vec2(0.5));
}
