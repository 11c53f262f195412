/** A draw's vertices, before and after its shaders, as shapes in 3D. */

import { numbersOf } from "../core/arrays";
import type { Result } from "../core/queries";
import type { Shape } from "./MeshCanvas";

/** An index outside its buffer. The one above it restarts a strip. */
export const MISSING = 0xfffffffe;

function linesOf(topology: string, order: ArrayLike<number>): Uint32Array {
  const step = { LINE_LIST: 2, LINE_STRIP: 1 }[topology];
  const pairs = [];
  for (let at = 0; step && at + 1 < order.length; at += step) {
    const [from = MISSING, to = MISSING] = [order[at], order[at + 1]];
    if (from < MISSING && to < MISSING) pairs.push(from, to);
  }
  return Uint32Array.from(pairs);
}

/** `attribute` is the index of the one to take as the position. */
export function inputShape(mesh: Result<"get_mesh">, attribute: number): Shape | undefined {
  const values = mesh.attributes[attribute]?.values;
  if (!values) return undefined;
  const [numbers, [count = 0, width = 1]] = [numbersOf(values), values.shape];
  const component = (at: number): number =>
    at % 3 < width ? Number(numbers[Math.floor(at / 3) * width + (at % 3)]) : 0;
  const positions = Float32Array.from({ length: 3 * count }, (_, at) => component(at));
  const isFlat = positions.every((value, at) => at % 3 < 2 || value === positions[2]);
  return {
    positions,
    triangles: Uint32Array.from(numbersOf(mesh.triangles)),
    lines: linesOf(mesh.topology, numbersOf(mesh.indices)),
    towardsEye: isFlat ? [0, 0, 1] : [0.6, 0.45, 1],
  };
}

/**
 * Under a perspective projection w is the distance from the eye, which gives the shape back but for the field of
 * view. That is not known, and 60 degrees stand in for it. `height` is the viewport's, so it may be negative.
 */
export function outputShape(data: Result<"get_post_vs_data">, width: number, height: number): Shape {
  const [clip, count] = [numbersOf(data.positions), data.positions.shape[0] ?? 0];
  const at = (vertex: number, axis: number): number => clip[4 * vertex + axis] ?? NaN;
  const order = Array.from({ length: count }, (_, vertex) => vertex);
  const isPerspective = order.some((vertex) => Math.abs(at(vertex, 3) - 1) > 1e-6);
  const [up, spread] = [height < 0 ? 1 : -1, isPerspective ? Math.tan(Math.PI / 6) : 1];
  const across = (spread * width) / Math.abs(height) || spread;
  const place = (x: number, y: number, z: number, w: number): number[] => [
    x * across,
    y * spread * up,
    isPerspective ? -w : -z,
  ];
  const positions = new Float32Array(3 * count);
  for (const it of order) positions.set(place(at(it, 0), at(it, 1), at(it, 2), at(it, 3)), 3 * it);

  const far = isPerspective ? order.reduce((most, vertex) => Math.max(most, at(vertex, 3) || 0), 0) * 1.05 : 1;
  const corner = (index: number): number[] => {
    const w = index & 4 ? far : isPerspective ? 0 : 1;
    return place(index & 1 ? w : -w, index & 2 ? w : -w, index >> 2, w);
  };
  const edges = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((from) =>
    [1, 2, 4].flatMap((axis) => (from & axis ? [] : [from, from | axis])),
  );
  return {
    positions,
    triangles: Uint32Array.from(numbersOf(data.triangles)),
    lines: Uint32Array.from(numbersOf(data.lines)),
    outline: Float32Array.from(edges.flatMap(corner)),
    towardsEye: isPerspective ? [0.25, 0.2, 1] : [0, 0, 1],
  };
}
