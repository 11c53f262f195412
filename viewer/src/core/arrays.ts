/** Bytes and arrays of numbers, which arrive in base64. */

import type { NumberArray } from "../../generated/catalogue";

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

const TYPES = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

const decoded = new WeakMap<NumberArray, ArrayLike<number | bigint>>();

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const finite = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

function decode({ dtype, data }: NumberArray): ArrayLike<number | bigint> {
  const { buffer } = bytesOf(data);
  return dtype === "float16" ? Float32Array.from(new Uint16Array(buffer), fromHalf) : new TYPES[dtype](buffer);
}

export function elementsOf(array: NumberArray): ArrayLike<number | bigint> {
  const elements = decoded.get(array) ?? decode(array);
  decoded.set(array, elements);
  return elements;
}

/** For arrays that are not of 64-bit integers. */
export function numbersOf(array: NumberArray): ArrayLike<number> {
  return elementsOf(array) as ArrayLike<number>;
}

/** The elements that share all indices but the last. */
export function rowOf(array: NumberArray, row: number): (number | bigint)[] {
  const [elements, width] = [elementsOf(array), array.shape.length > 1 ? (array.shape.at(-1) ?? 1) : 1];
  return Array.from({ length: width }, (_, column) => elements[row * width + column]).filter((it) => it !== undefined);
}

export function bitmapOf(png: string): Promise<ImageBitmap> {
  const blob = new Blob([bytesOf(png)], { type: "image/png" });
  return createImageBitmap(blob, { colorSpaceConversion: "none", premultiplyAlpha: "none" });
}
