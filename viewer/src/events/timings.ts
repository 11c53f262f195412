/** GPU times of the actions, which are measured only on request. */

import { signal } from "@preact/signals";
import { type Pending, useWork } from "../core/hooks";
import { ask, keyOf, Priority } from "../core/queries";
import type { Tree } from "./tree";

export const showsTimes = signal(false);

export interface Timings {
  device: string;
  /** The sum of the medians of the actions from one node up to, but without, another. In milliseconds. */
  between: (first: number, end: number) => number;
  longestAction: number;
  /** Why they may mislead. */
  notes: string[];
}

export function useTimings(tree: Tree): Pending<Timings> {
  const args = { granularity: "draw", runs: 3 } as const;
  return useWork(showsTimes.value ? keyOf("get_metrics", args, {}) : null, async (signal) => {
    const { entries, device, notes } = await ask("get_metrics", args, { priority: Priority.background }, signal);
    const sums = new Float64Array(tree.size + 1);
    for (const entry of entries) sums[tree.nodeOf(entry.event_id) + 1] = entry.time_ms?.median ?? 0;
    const longestAction = sums.reduce((a, b) => Math.max(a, b));
    sums.forEach((time, node) => (sums[node] = time + (sums[node - 1] ?? 0)));
    return { device, notes, longestAction, between: (first, end) => (sums[end] ?? 0) - (sums[first] ?? 0) };
  });
}
