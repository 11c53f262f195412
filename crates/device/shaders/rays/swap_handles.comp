#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

// Replaces the group handle at the start of each record of a shader binding table with its partner.
layout(local_size_x = 64) in;

const uint HANDLE_WORDS = 8;
// In a VkTraceRaysIndirectCommand2KHR: the word of each table's address. Its size and then its stride follow that.
const uint TABLE_WORDS[4] = uint[](0, 4, 10, 16);

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

layout(push_constant) uniform Region {
    // The records, or else a command that has all four tables.
    Words source;
    // The number of pairs, and then the pairs. Of two with the same handle, the later one counts.
    Words pairs;
    uint stride_in_words;
    uint count;
    // Which handle of a pair the records hold now.
    uint side;
    uint is_command;
};

void swap_record(Words records, uint record) {
    for (uint left = pairs.at[0]; left > 0; left--) {
        uint pair = 1 + (left - 1) * 2 * HANDLE_WORDS;
        uint same = 0;
        while (same < HANDLE_WORDS && records.at[record + same] == pairs.at[pair + side * HANDLE_WORDS + same]) same++;
        if (same == HANDLE_WORDS) {
            for (uint word = 0; word < HANDLE_WORDS; word++) {
                records.at[record + word] = pairs.at[pair + (1 - side) * HANDLE_WORDS + word];
            }
            return;
        }
    }
}

uvec2 address_of(uint table) {
    return uvec2(source.at[TABLE_WORDS[table]], source.at[TABLE_WORDS[table] + 1]);
}

uint size_of(uint table) {
    return address_of(table) == uvec2(0) ? 0 : source.at[TABLE_WORDS[table] + 2];
}

// A table ends where the next begins, so that a record which two share is swapped once.
uint own_size(uint table) {
    uint size = size_of(table);
    for (uint other = 0; other < 4; other++) {
        uint borrow;
        uint gap = usubBorrow(address_of(other).x, address_of(table).x, borrow);
        bool is_near = size_of(other) > 0 && address_of(other).y - borrow == address_of(table).y;
        bool is_larger = size_of(other) > size_of(table) || (size_of(other) == size_of(table) && other > table);
        if (is_near && (gap > 0 || is_larger)) size = min(size, gap);
    }
    return size;
}

void main() {
    uint own = gl_GlobalInvocationID.x;
    if (is_command == 0) {
        if (own < count) swap_record(source, own * stride_in_words);
        return;
    }
    uint table = gl_GlobalInvocationID.y;
    uint size = own_size(table) / 4;
    uint stride = table == 0 ? 0 : source.at[TABLE_WORDS[table] + 4] / 4;
    uint records = size < HANDLE_WORDS ? 0 : stride == 0 ? 1 : (size - HANDLE_WORDS) / stride + 1;
    for (uint record = own; record < records; record += count) swap_record(Words(address_of(table)), record * stride);
}
