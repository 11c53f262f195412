/** The columns of a buffer's table, written as `vec3 position; R8G8B8A8_UNORM colour @16`. */

import type { DataType } from "../../generated/catalogue";
import type { Changes } from "../core/route";

export interface Field {
  name: string;
  format: string;
  offset: number;
}

const MAX_FIELDS = 32;
const SCALARS: Record<string, [bits: number, kind: string]> = {
  float: [32, "SFLOAT"],
  int: [32, "SINT"],
  uint: [32, "UINT"],
  half: [16, "SFLOAT"],
  short: [16, "SINT"],
  ushort: [16, "UINT"],
  byte: [8, "SINT"],
  ubyte: [8, "UINT"],
  double: [64, "SFLOAT"],
  long: [64, "SINT"],
  ulong: [64, "UINT"],
};
const VECTORS: Record<string, string> = { vec: "float", ivec: "int", uvec: "uint", dvec: "double" };

function formatOf(bits: number, kind: string, count: number): string {
  return `${[..."RGBA".slice(0, count)].map((letter) => letter + bits).join("")}_${kind}`;
}

function sizeOf(format: string): number {
  const bits = /PACK(\d+)/.exec(format)?.slice(1) ?? format.split("_")[0]?.match(/\d+/g) ?? [];
  return bits.reduce((sum, it) => sum + Number(it), 0) / 8;
}

/** Fields without an offset follow one another with no padding. */
export function parseLayout(text: string): { fields: Field[]; size: number } {
  const fields: Field[] = [];
  let [next, size] = [0, 0];
  for (const part of text.split(";").filter((it) => it.trim())) {
    const [, type = "", name, at] = /^\s*(\w+)\s*([^@]*?)\s*(?:@\s*(\d+))?\s*$/.exec(part) ?? [];
    const [, base = "", count = "1"] = /^([a-z]+)([1-4])?$/.exec(type) ?? [];
    const scalar = Object.entries(SCALARS).find(([it]) => it === (VECTORS[base] ?? base))?.[1];
    const format = scalar ? formatOf(...scalar, Number(count)) : type.toUpperCase().replace("VK_FORMAT_", "");
    if (!format.includes("_") || !sizeOf(format)) {
      throw new Error(`'${part.trim()}' is not a field. Write the likes of: vec3 position; R8G8B8A8_UNORM colour @16`);
    }
    const offset = at ? Number(at) : next;
    fields.push({ name: name || type, format, offset });
    next = offset + sizeOf(format);
    size = Math.max(size, next);
  }
  if (!fields.length || fields.length > MAX_FIELDS) throw new Error(`Give 1 to ${MAX_FIELDS} fields.`);
  return { fields, size };
}

export function layoutText(fields: Field[]): string {
  const texts = fields.map(({ name, format, offset }) => `${format} ${name.replace(/[;@]/g, "_")} @${offset}`);
  return texts.slice(0, MAX_FIELDS).join("; ");
}

function fieldsOf(type: DataType, name: string, offset: number): Field[] {
  const list = (length: number, fields: (index: number) => Field[]): Field[] =>
    Array.from({ length: Math.min(length, MAX_FIELDS) }, (_, index) => fields(index)).flat();
  switch (type.kind) {
    case "numeric": {
      const kind = type.scalar === "float" ? "SFLOAT" : type.scalar === "int" ? "SINT" : "UINT";
      if (!type.matrix_stride) return [{ name, format: formatOf(type.bits, kind, type.rows * type.columns), offset }];
      const [vectors, count] = type.row_major ? [type.rows, type.columns] : [type.columns, type.rows];
      const format = formatOf(type.bits, kind, count);
      return list(vectors, (at) => [{ name: `${name}[${at}]`, format, offset: offset + at * type.matrix_stride }]);
    }
    case "array": {
      const first = fieldsOf(type.element, "", offset).slice(0, MAX_FIELDS);
      const at = (index: number, it: Field): Field => ({
        ...it,
        name: `${name}[${index}]${it.name && "."}${it.name}`,
        offset: it.offset + index * type.stride,
      });
      return list(type.length ?? 0, (index) => first.map((it) => at(index, it)));
    }
    case "struct":
      return type.members.flatMap((it) => fieldsOf(it.type, name ? `${name}.${it.name}` : it.name, offset + it.offset));
    case "opaque":
      return [];
  }
}

/** The table of a shader's block that is bound at `offset`. One that ends in an array has a row for each element. */
export function layoutOfBlock(block: DataType, offset: number): Changes {
  const last = block.kind === "struct" ? block.members.at(-1) : undefined;
  if (last?.type.kind !== "array") return { offset, layout: layoutText(fieldsOf(block, "", 0)) || null };
  const { element, stride } = last.type;
  const fields = fieldsOf(element, element.kind === "struct" ? "" : last.name, 0);
  return { offset: offset + last.offset, stride, layout: layoutText(fields) || null };
}
