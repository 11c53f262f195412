/** Asks the catalogue. Answers are shared and kept, and the GPU has a queue of its own so that state never waits. */

import { computed, signal } from "@preact/signals";
import type { Queries } from "../../generated/catalogue";
import { Failure, request } from "./http";
import { Lane } from "./lane";
import { captureIndex, frame, session } from "./session";

export type QueryName = keyof Queries;
export type Arguments<Name extends QueryName> = Queries[Name]["arguments"];
export type Result<Name extends QueryName> = Queries[Name]["result"];

export const Priority = { picture: 0, usual: 1, background: 2 } as const;

export interface Options {
  capture?: number;
  frame?: number;
  priority?: number;
  /** For a query that needs the GPU only sometimes: whether this is such a time. */
  usesGpu?: boolean;
}

export const gpuLane = new Lane(1);
export const modelLane = new Lane(3);
/** A comparison replays in processes of its own. */
export const diffLane = new Lane(1);
/** Counts the changes to the replay, each of which outdates the GPU's answers. */
export const replayVersion = signal(0);
/** The latest failure that concerns more than one view. */
export const alarm = signal<Failure | null>(null);

/** By capture and frame: why the replay may differ from the program, as its latest answer said. */
const limitationsByFrame = signal<Record<string, string[]>>({});
export const limitations = computed(() => limitationsByFrame.value[place({})] ?? []);

const KEPT_ANSWERS = 120;

interface Asked {
  answer: Promise<unknown>;
  askers: (AbortSignal | undefined)[];
}

/** The most recently used is last. */
const asked = new Map<string, Asked>();

function place(options: Options): string {
  return `capture=${options.capture ?? captureIndex.value}&frame=${options.frame ?? frame.value}`;
}

function address(name: QueryName, options: Options): string {
  return `query/${name}?${place(options)}`;
}

/** Makes the function that sends a query, and keeps the limitations in its answer. */
function sender<Name extends QueryName>(name: Name, args: unknown, options: Options): () => Promise<Result<Name>> {
  const [path, where, isReplayed] = [address(name, options), place(options), session().queries[name] === "always"];
  return async () => {
    const answer = await request<Result<Name> & { limitations?: string[] }>(path, args);
    const known = limitationsByFrame.peek();
    if ((isReplayed || answer.limitations) && String(answer.limitations ?? []) !== String(known[where] ?? []))
      limitationsByFrame.value = { ...known, [where]: answer.limitations ?? [] };
    return answer;
  };
}

/** These need a GPU only to find a sub-draw. */
const STATE_QUERIES: QueryName[] = [
  "get_pipeline_state",
  "get_vertex_inputs",
  "disassemble_shader",
  "get_shader_reflection",
  "check_shader",
];

function usesGpu(name: QueryName, args: unknown, options: Options): boolean {
  if ((args as { sub_draw?: number } | undefined)?.sub_draw != null) return true;
  return options.usesGpu ?? (session().queries[name] !== "never" && !STATE_QUERIES.includes(name));
}

/** Equal keys have equal answers. */
export function keyOf(name: QueryName, args: unknown, options: Options): string {
  return JSON.stringify([address(name, options), args, usesGpu(name, args, options) && replayVersion.value]);
}

/** Sends a request when its turn comes. */
export function enqueue<T>(lane: Lane, priority: number, isWanted: () => boolean, send: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => {
      if (error instanceof Failure && (error.kind === "crashed" || error.kind === "offline")) alarm.value = error;
      reject(error);
    };
    const drop = (): void => reject(new Failure("It was cancelled.", "cancelled"));
    lane.add({ priority, isWanted, drop, start: () => send().then(resolve, fail) });
  });
}

/** Aborting `signal` drops the query if nobody else waits for it and it has not been sent. */
export function ask<Name extends QueryName>(
  name: Name,
  args: Arguments<Name>,
  options: Options = {},
  signal?: AbortSignal,
): Promise<Result<Name>> {
  const key = keyOf(name, args, options);
  let entry = asked.get(key);
  if (!entry) {
    const askers: Asked["askers"] = [];
    const isWanted = (): boolean => askers.some((asker) => !asker?.aborted) || (asked.delete(key), false);
    const lane = usesGpu(name, args, options) ? gpuLane : modelLane;
    const answer = enqueue(lane, options.priority ?? Priority.usual, isWanted, sender(name, args, options));
    answer.catch(() => asked.get(key)?.answer === answer && asked.delete(key));
    entry = { answer, askers };
  }
  entry.askers.push(signal);
  asked.delete(key);
  asked.set(key, entry);
  for (const old of asked.keys()) if (asked.size > KEPT_ANSWERS) asked.delete(old);
  return entry.answer as Promise<Result<Name>>;
}

/** Runs a query that changes the replay. */
export async function change<Name extends QueryName>(name: Name, args: Arguments<Name>): Promise<Result<Name>> {
  const result = await enqueue(gpuLane, -1, () => true, sender(name, args, {}));
  replayVersion.value++;
  return result;
}

export function cancelGpuWork(): void {
  gpuLane.clear();
  diffLane.clear();
  request("cancel", {}).catch((error: Failure) => (alarm.value = error));
}
