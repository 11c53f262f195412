/** The columns of a table of a buffer's contents. */

import type { NumberArray } from "../../generated/catalogue";
import { elementsOf, rowOf } from "../core/arrays";
import { exact } from "../core/format";
import type { Result } from "../core/queries";
import type { Column } from "../widgets/Grid";
import { pointerLink } from "../widgets/PointerLink";

/** Of one member, and of a whole table. */
const MAX_ELEMENTS = 64;
const MAX_COLUMNS = 256;

const widthFor = (title: string): number => Math.max(128, Math.min(180, title.length * 7 + 12));

/** `count` columns of an array of numbers, from `first` on. */
export function numberColumns(
  name: string,
  array: NumberArray | (number | string)[][],
  rowAt = (row: number) => row,
  first = 0,
  count = Array.isArray(array) ? 1 : (array.shape[1] ?? 1),
): Column[] {
  return Array.from({ length: count }, (_, at) => {
    const title = count > 1 ? `${name}.${"xyzw".charAt(at) || at}` : name;
    const cell = (row: number): string =>
      exact((Array.isArray(array) ? array[rowAt(row)] : rowOf(array, rowAt(row)))?.[first + at] ?? "");
    return { title, width: widthFor(title), isNumeric: true, cell };
  });
}

const product = (lengths: number[]): number => lengths.reduce((all, it) => all * it, 1);

/** Such as `.y` or `[2][0]`. */
function suffix(lengths: number[], at: number): string {
  if (product(lengths) === 1) return "";
  if (lengths.length === 1 && product(lengths) <= 4) return `.${"xyzw".charAt(at)}`;
  return lengths.map((length, axis) => `[${Math.floor(at / product(lengths.slice(axis + 1))) % length}]`).join("");
}

/** Those of the members of a layout, or of a tensor with two indices. */
export function typedColumns(data: Result<"get_buffer_data">): Column[] {
  const members = data.columns ?? (data.values ? [{ name: "value", values: data.values, pointee: null }] : []);
  const columns = members.flatMap(({ name, values, pointee }) => {
    const [lengths, elements] = [values.shape.slice(1), elementsOf(values)];
    return Array.from({ length: Math.min(product(lengths), MAX_ELEMENTS) }, (_, at): Column => {
      const title = name + suffix(lengths, at);
      const cell: Column["cell"] = (row) => {
        const value = elements[row * product(lengths) + at];
        if (typeof value !== "bigint") return exact(value ?? "");
        return pointerLink(data, value, pointee) ?? (pointee ? `0x${value.toString(16)}` : `${value}`);
      };
      return { title, width: widthFor(title), isNumeric: true, cell };
    });
  });
  return columns.slice(0, MAX_COLUMNS);
}

/** Without a layout: the bytes, and the first words as floats and as integers. */
export function byteColumns(data: Uint8Array, stride: number): Column[] {
  const [view, shown] = [new DataView(data.buffer), Math.min(stride, 64)];
  const hex = (row: number): string =>
    Array.from(data.subarray(row * stride, row * stride + shown), (it) => it.toString(16).padStart(2, "0")).join(" ");
  const words = (title: string, read: (at: number) => number): Column[] =>
    Array.from({ length: Math.min(4, stride >> 2) }, (_, word) => ({
      title: `${title} ${word}`,
      width: 112,
      isNumeric: true,
      cell: (row) => (row * stride + 4 * word + 4 <= data.length ? exact(read(row * stride + 4 * word)) : ""),
    }));
  return [
    { title: "Bytes", width: shown * 22 + 16, isNumeric: true, cell: hex },
    ...words("float", (at) => view.getFloat32(at, true)),
    ...words("uint", (at) => view.getUint32(at, true)),
  ];
}
