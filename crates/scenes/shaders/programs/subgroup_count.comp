#version 450
#extension GL_KHR_shader_subgroup_basic : require

// Counts the subgroups.

layout(local_size_x = 64) in;

layout(binding = 0) buffer Result {
    uint count;
};

void main() {
    if (subgroupElect()) {
        atomicAdd(count, 1);
    }
}
