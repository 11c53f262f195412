#version 450

// Smooths each edge by averaging along it.

layout(binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 pixel = 1.0 / vec2(textureSize(source, 0));
    float topLeft = texture(source, uv + vec2(-0.5, -0.5) * pixel).a;
    float topRight = texture(source, uv + vec2(0.5, -0.5) * pixel).a;
    float bottomLeft = texture(source, uv + vec2(-0.5, 0.5) * pixel).a;
    float bottomRight = texture(source, uv + vec2(0.5, 0.5) * pixel).a;
    vec2 gradient = vec2(topRight + bottomRight - topLeft - bottomLeft, bottomLeft + bottomRight - topLeft - topRight);
    vec2 alongEdge = vec2(-gradient.y, gradient.x) / (length(gradient) + 0.06) * 0.8 * pixel;
    color = vec4(0.5 * (texture(source, uv - alongEdge).rgb + texture(source, uv + alongEdge).rgb), 1.0);
}
