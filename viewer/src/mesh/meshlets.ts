/** The workgroups that the vertices of a mesh shader come from. */

import type { Meshlets } from "../../generated/catalogue";
import { numbersOf, rowOf } from "../core/arrays";
import type { Changes } from "../core/route";
import { numberColumns } from "../resources/columns";
import type { Column } from "../widgets/Grid";

/** Where a row of `ranges` has its first vertex, and its first primitive. */
const FIRST = { vertex: 0, primitive: 2 };

/** The last whose first vertex or primitive is not after this one. */
function meshletOf({ ranges }: Meshlets, row: number, first = FIRST.vertex): number {
  const numbers = numbersOf(ranges);
  let [low, high] = [0, ranges.shape[0] ?? 0];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = (numbers[4 * middle + first] ?? 0) <= row ? [middle, high] : [low, middle];
  }
  return low;
}

export function meshletColumns(meshlets: Meshlets, first = FIRST.vertex): Column[] {
  const groups = [["Task", meshlets.task_workgroups] as const, ["Workgroup", meshlets.workgroups] as const];
  return groups.flatMap(([title, ids]) =>
    ids
      ? [{ title, width: 96, isNumeric: true, cell: (row) => rowOf(ids, meshletOf(meshlets, row, first)).join(", ") }]
      : [],
  );
}

/** The table of the primitives, with their indices and their own outputs. */
export function primitiveTable(meshlets: Meshlets): { columns: Column[]; count: number } {
  const { ranges, primitives, primitive_attributes: attributes } = meshlets;
  const titleOf = (name: string, index: number): string => (index ? name : "Indices");
  const [first = 0, count = 0] = Array.from(numbersOf(ranges)).slice(-2);
  return {
    columns: [
      { title: "Primitive", width: 72, isNumeric: true, cell: (row) => row },
      ...meshletColumns(meshlets, FIRST.primitive),
      ...attributes.flatMap((it, index) =>
        numberColumns(titleOf(it.name, index), primitives, undefined, it.offset, it.comp_count),
      ),
    ],
    count: first + count,
  };
}

/** What opens the debugger in the workgroup of a vertex. */
export function meshletRoute(meshlets: Meshlets, vertex: number): Changes {
  const index = meshletOf(meshlets, vertex);
  const task = meshlets.task_workgroups && rowOf(meshlets.task_workgroups, index).join();
  return { debug: "mesh", workgroup: rowOf(meshlets.workgroups, index).join(), task };
}
