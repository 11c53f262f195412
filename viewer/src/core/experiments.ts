/** Changes to the replay. The server keeps them, so they outlive a reload of the page. */

import { signal } from "@preact/signals";
import { useQuery } from "./hooks";
import type { Failure } from "./http";
import { alarm, change, replayVersion, type Result } from "./queries";

export type Experiment = Result<"list_experiments">["experiments"][number];

/** Those of the frame that is shown. */
export const experiments = signal<Experiment[]>([]);

/** Keeps `experiments` current. */
export function useExperiments(): void {
  void replayVersion.value;
  const listed = useQuery("list_experiments", {}, { usesGpu: true, priority: 0.5 });
  experiments.value = listed.data?.experiments ?? NONE;
}

const NONE: Experiment[] = [];

export function undo(ids?: number[]): void {
  change("remove_experiments", { experiment_ids: ids }).catch(tell);
}

/** The experiments that switch off all of these events. */
export function switchesOver(first: number, last: number): Experiment[] {
  return experiments.value.filter((it) => it.kind === "skip" && it.first_event <= first && last <= it.last_event);
}

/** An event that is off with its whole group comes back with that group. */
export function toggle(first: number, last: number): void {
  const existing = switchesOver(first, last);
  if (existing.length) undo(existing.map((it) => it.experiment_id));
  else change("add_experiment", { kind: "skip", first_event: first, last_event: last }).catch(tell);
}

function tell(failure: Failure): void {
  alarm.value = failure;
}
