#version 450
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv[2];
void main() {
    uv[0] = position.xy;
    uv[1] = position.yx * 2.0;
    gl_Position = vec4(position, gl_VertexIndex);
}
