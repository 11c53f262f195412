/** The workgroups that the vertices of a mesh shader come from. */

import type { Meshlets } from "../../generated/catalogue";
import { numbersOf, rowOf } from "../core/arrays";
import type { Changes } from "../core/route";
import type { Column } from "../widgets/Grid";

/** The last whose first vertex is not after this one. */
function meshletOf({ ranges }: Meshlets, vertex: number): number {
  const numbers = numbersOf(ranges);
  let [low, high] = [0, ranges.shape[0] ?? 0];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = (numbers[4 * middle] ?? 0) <= vertex ? [middle, high] : [low, middle];
  }
  return low;
}

export function meshletColumns(meshlets: Meshlets): Column[] {
  const groups = [["Task", meshlets.task_workgroups] as const, ["Workgroup", meshlets.workgroups] as const];
  return groups.flatMap(([title, ids]) =>
    ids ? [{ title, width: 96, isNumeric: true, cell: (row) => rowOf(ids, meshletOf(meshlets, row)).join(", ") }] : [],
  );
}

/** What opens the debugger in the workgroup of a vertex. */
export function meshletRoute(meshlets: Meshlets, vertex: number): Changes {
  const index = meshletOf(meshlets, vertex);
  const task = meshlets.task_workgroups && rowOf(meshlets.task_workgroups, index).join();
  return { debug: "mesh", workgroup: rowOf(meshlets.workgroups, index).join(), task };
}
