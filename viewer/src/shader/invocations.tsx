/** Which invocation the debugger looks at, in each stage, and the controls that choose it. */

import type { JSX } from "preact";
import { useFrame } from "../core/frame";
import { useQuery } from "../core/hooks";
import { ask, type Result } from "../core/queries";
import { go, integer, type Key, text } from "../core/route";
import { pickedPixel } from "../texture/PixelPanel";
import { Whole } from "../widgets/controls";
import type { Trace } from "./run";

const MAX_STEPS = 100_000;

/** The trace of one invocation, or of all that the rays of one run. */
export interface Run {
  traces: Trace[];
  rays?: Result<"debug_ray">;
}

/** The route's `debug` for each stage that the editor can start the debugger in. */
export function debugKindOf(stage: string): string | undefined {
  const isRay = ["ray_generation", "any_hit", "closest_hit", "miss", "intersection", "callable"].includes(stage);
  return isRay ? "ray" : stage === "fragment" ? undefined : stage;
}

/** With their labels. Those with three numbers have a label that ends in x. */
const CHOICES: Record<string, [Key, string][]> = {
  vertex: [
    ["vertex", "Vertex"],
    ["instance", "Instance"],
  ],
  tessellation_control: [
    ["primitive", "Patch"],
    ["vertex", "Vertex"],
    ["instance", "Instance"],
  ],
  tessellation_evaluation: [
    ["vertex", "Vertex"],
    ["instance", "Instance"],
  ],
  geometry: [
    ["primitive", "Primitive"],
    ["invocation", "Invocation"],
    ["instance", "Instance"],
  ],
  compute: [["invocation", "Invocation x"]],
  task: [
    ["workgroup", "Workgroup x"],
    ["invocation", "Invocation x"],
  ],
  mesh: [
    ["task", "Task x"],
    ["workgroup", "Workgroup x"],
    ["invocation", "Invocation x"],
  ],
  ray: [["invocation", "Launch x"]],
};

const triple = (key: Key): number[] => [0, 1, 2].map((axis) => Number(text(key)?.split(",")[axis]) || 0);
const single = (key: Key): number => triple(key)[0] ?? 0;

/** All that `loadRun` takes from the route. */
export function chosenInvocation(): unknown[] {
  const keys: Key[] = ["debug", "fragment", "sub_draw", "multiview", "only_ray"];
  const choices = (CHOICES[text("debug") ?? ""] ?? []).map(([key]) => key);
  return [pickedPixel(), ...[...keys, ...choices].map(text)];
}

export async function loadRun(event: number, signal: AbortSignal): Promise<Run> {
  const [stage, at, invocation] = [text("debug"), { event_id: event, limit: MAX_STEPS }, triple("invocation")];
  if (stage === "ray") {
    const [x, y, z] = invocation;
    const rays = await ask("debug_ray", { ...at, x, y, z, ray: integer("only_ray") }, {}, signal);
    const filesOf = (own: (typeof rays.invocations)[number]): Trace["source_files"] | undefined =>
      rays.invocations.find((it) => it.stage === own.stage && it.shader_index === own.shader_index)?.source_files;
    const traces = rays.invocations.map((it) => ({
      ...it,
      source_files: filesOf(it) ?? [],
      matches_untouched: rays.matches_untouched,
      notes: [...rays.notes, ...it.notes],
    }));
    return { traces, rays };
  }
  const draw = { ...at, sub_draw: integer("sub_draw"), view: integer("multiview") };
  const [part, vertex, primitive] = [{ ...draw, instance: single("instance") }, single("vertex"), single("primitive")];
  const load = (): Promise<Trace> => {
    switch (stage) {
      case "vertex":
        return ask("debug_vertex", { ...part, vertex }, {}, signal);
      case "tessellation_control":
        return ask("debug_tessellation", { ...part, stage, patch: primitive, vertex }, {}, signal);
      case "tessellation_evaluation":
        return ask("debug_tessellation", { ...part, stage, vertex }, {}, signal);
      case "geometry":
        return ask("debug_geometry", { ...part, primitive, invocation: single("invocation") }, {}, signal);
      case "compute":
        return ask("debug_compute", { ...at, invocation, sub_draw: draw.sub_draw }, {}, signal);
      case "task":
      case "mesh": {
        const task = stage === "mesh" && triple("task").some(Boolean) ? triple("task") : undefined;
        const group = { workgroup: triple("workgroup"), task_workgroup: task };
        return ask("debug_mesh", { ...draw, ...group, stage, invocation }, {}, signal);
      }
      default: {
        const fragment = {
          x: 0,
          y: 0,
          ...pickedPixel(),
          ...at,
          sub_draw: draw.sub_draw,
          fragment_index: integer("fragment"),
        };
        return ask("debug_shader_at_pixel", fragment, {}, signal);
      }
    }
  };
  return { traces: [await load()] };
}

export function InvocationChoice(): JSX.Element {
  const action = useQuery("get_action", { event_id: useFrame().event }).data;
  const draws = action ? action.sub_draws.length || action.group_counts.length : 0;
  const choices = CHOICES[text("debug") ?? ""];
  if (!choices) {
    const pixel = pickedPixel();
    return (
      <b>
        Pixel {pixel?.x ?? 0}, {pixel?.y ?? 0}
      </b>
    );
  }
  const choose = (key: Key, numbers: number[]): void =>
    go({ [key]: numbers.join(), step: null, run: null, only_ray: null });
  return (
    <>
      {draws > 1 && !["compute", "ray"].includes(text("debug") ?? "") && (
        <Whole label="Draw" value={single("sub_draw")} max={draws - 1} onChange={(it) => choose("sub_draw", [it])} />
      )}
      {choices.map(([key, label]) => {
        const numbers = label.endsWith(" x") ? triple(key) : [single(key)];
        return numbers.map((value, axis) => (
          <Whole
            label={[label, "y", "z"][axis] ?? ""}
            value={value}
            onChange={(it) => choose(key, numbers.with(axis, it))}
          />
        ));
      })}
    </>
  );
}
