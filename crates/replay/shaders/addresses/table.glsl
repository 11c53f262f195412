// Looks addresses up as rewritten shaders do. `AddressTable` of the shader crate has the layout.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

// The addresses of the table, and of the roots and the report in it.
struct Table {
    Words words;
    Words buffers;
    Words structures;
    Words report;
};

const uint PAGE_BITS = 18;
const uint CELL_BITS_WIDTH = 5;
const uvec2 NULL = uvec2(0);

uvec2 advanced(uvec2 address, uint bytes) {
    uint low = address.x + bytes;
    return uvec2(low, address.y + uint(low < bytes));
}

void report(Table table, uvec2 address) {
    table.report.at[0] = address.x;
    table.report.at[1] = address.y;
    table.report.at[2] = 1;
}

// The address here, or null.
uvec2 find(Table table, Words roots, uvec2 address) {
    uint page = table.words.at[roots.at[address.y & 0xffff] + (address.x >> PAGE_BITS)];
    uint in_page = address.x % (1 << PAGE_BITS) >> (PAGE_BITS - page % (1 << CELL_BITS_WIDTH));
    uint cell = 2 * ((page >> CELL_BITS_WIDTH) + in_page);
    uint leaf = 4 * (table.words.at[cell] + uint(address.x >= table.words.at[cell + 1]));
    uint offset = address.x - table.words.at[leaf];
    if (offset >= table.words.at[leaf + 1]) return NULL;
    return advanced(uvec2(table.words.at[leaf + 2], table.words.at[leaf + 3]), offset);
}
