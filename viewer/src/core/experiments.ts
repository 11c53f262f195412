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

/** The experiment that switches off exactly these events. */
export function switchOf(first: number, last: number): Experiment | undefined {
  return experiments.value.find((it) => it.kind === "skip" && it.first_event === first && it.last_event === last);
}

export function isSwitchedOff(event: number): boolean {
  return experiments.value.some((it) => it.kind === "skip" && it.first_event <= event && event <= it.last_event);
}

export function toggle(first: number, last: number): void {
  const existing = switchOf(first, last);
  if (existing) undo([existing.experiment_id]);
  else change("add_experiment", { kind: "skip", first_event: first, last_event: last }).catch(tell);
}

function tell(failure: Failure): void {
  alarm.value = failure;
}
