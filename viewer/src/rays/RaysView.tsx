/** Acceleration structures in 3D, with the rays of one invocation. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";
import type { Ray, StructureSummary } from "../../generated/catalogue";
import { counted, valueText } from "../core/format";
import { useFrame } from "../core/frame";
import { fresh, useQuery } from "../core/hooks";
import { messageOf } from "../core/http";
import { ask, type Result } from "../core/queries";
import { go, integer } from "../core/route";
import { runsShaders } from "../events/tree";
import { boxOf, type Focus, type Scene, sphereAround } from "../mesh/Scene";
import { Viewport } from "../mesh/Viewport";
import { Await, Empty, Notes } from "../widgets/Await";
import { Choice, IconButton, Segments, Whole } from "../widgets/controls";
import { Link } from "../widgets/links";
import { instanceObjects, modelOf, outline, rayObjects, segmentOf } from "./objects";
import { RayPanel } from "./RayPanel";
import { StructureTable } from "./StructureTable";

const UP_AXES = [["y", "Y up"] as const, ["z", "Z up"] as const];
const upAxis = signal<"y" | "z">("y");
const DEBUG_KINDS: Record<string, string> = { ray_generation: "ray", compute: "compute" };
const NO_RAYS: Ray[] = [];

export function RaysView(): JSX.Element {
  const { event } = useFrame();
  return (
    <Await pending={useQuery("list_acceleration_structures", { event_id: event })} doing="Finding the structures">
      {({ structures, event_id }) =>
        structures.length ? (
          <Structures structures={structures} event={event_id} />
        ) : (
          <Empty>There is no acceleration structure at this event.</Empty>
        )
      }
    </Await>
  );
}

function summaryOf(it: StructureSummary): string {
  const counts = [
    it.level === "TOP_LEVEL" && counted(it.instance_count, "instance"),
    it.triangle_count > 0 && counted(it.triangle_count, "triangle"),
    it.box_count > 0 && counted(it.box_count, "box", "boxes"),
  ];
  return `${it.name}: ${counts.filter(Boolean).join(", ") || (it.note ? "not known" : "empty")}`;
}

function Structures({ structures, event }: { structures: StructureSummary[]; event: number }): JSX.Element {
  const canCast = runsShaders(useFrame().tree.kindAt(event));
  const invocation = { x: integer("ray_x") ?? 0, y: integer("ray_y") ?? 0, z: integer("ray_z") ?? 0 };
  const showsRays = canCast && integer("ray_x") !== undefined;
  const explained = useQuery("explain_ray", showsRays && { ...invocation, event_id: event });
  const chosen = fresh(explained)?.rays[integer("ray") ?? 0];
  const debugKind = DEBUG_KINDS[fresh(explained)?.stage ?? ""];
  const largest = structures.reduce((most, it) => (it.instance_count > most.instance_count ? it : most));
  const named = (id: number | null | undefined): StructureSummary | undefined =>
    structures.find((it) => it.resource_id === id);
  const structure = (named(integer("structure")) ?? named(chosen?.resource_id) ?? largest).resource_id;
  const geometry = useQuery("get_acceleration_geometry", { resource_id: structure, event_id: event });
  const move = (changes: Partial<typeof invocation>): void => {
    const { x, y, z } = { ...invocation, ...changes };
    go({ ray_x: x, ray_y: y, ray_z: z, structure: null });
  };
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Acceleration structure"
          value={structure}
          options={structures.map((it) => [it.resource_id, summaryOf(it)])}
          onChange={(id) => go({ structure: id })}
        />
        <Segments label="Up" value={upAxis.value} options={UP_AXES} onChange={(it) => (upAxis.value = it)} />
        <span class="grows" />
        {canCast && !showsRays && <button onClick={() => move({})}>Explain rays</button>}
        {showsRays && (
          <>
            <Whole label="x" value={invocation.x} onChange={(x) => move({ x })} />
            <Whole label="y" value={invocation.y} onChange={(y) => move({ y })} />
            <Whole label="z" value={invocation.z} onChange={(z) => move({ z })} />
            {debugKind && (
              <Link
                class="button"
                to={{ view: "shader", debug: debugKind, invocation: Object.values(invocation).join() }}
              >
                Debug
              </Link>
            )}
            <IconButton icon="close" label="Hide the rays" onClick={() => go({ ray_x: null })} />
          </>
        )}
      </div>
      <div class="panes">
        <div class="pane">
          <Await pending={geometry} doing="Reading the geometry">
            {(it) => <Space geometry={it} rays={fresh(explained)?.rays ?? NO_RAYS} chosen={chosen} />}
          </Await>
        </div>
        {showsRays && (
          <aside class="pane panel debugged-pixel" aria-label="Rays of the invocation">
            <Await pending={explained} doing="Following the rays">
              {(answer) => <RayPanel answer={answer} chosen={chosen} />}
            </Await>
          </aside>
        )}
      </div>
    </>
  );
}

function Space(props: { geometry: Result<"get_acceleration_geometry">; rays: Ray[]; chosen?: Ray }): JSX.Element {
  const { geometry } = props;
  const { resource_id, event_id } = geometry;
  const [picked, up] = [integer("picked"), upAxis.value];
  const [status, setStatus] = useState("Click on a primitive to pick it.");
  const model = useMemo(() => modelOf(geometry), [geometry]);
  const rays = useMemo(() => props.rays.filter((it) => it.resource_id === resource_id), [props.rays, resource_id]);
  const chosen = rays.find((it) => it === props.chosen);
  const focus = useMemo<Focus>(() => {
    const bounds = sphereAround(chosen ? boxOf(segmentOf(chosen, model)) : model.box);
    if (chosen) bounds.radius *= 2;
    return { bounds, towardsEye: up === "y" ? [0.9, 0.45, 1] : [0.9, -1, 0.6] };
  }, [model, chosen, up]);
  const hasRays = rays.length > 0;
  const objects = useCallback(() => instanceObjects(model, hasRays), [model, hasRays]);
  const marks = useCallback(
    () => [...outline(model, picked), ...rayObjects(rays, chosen, model)],
    [model, picked, rays, chosen],
  );
  const pick = async (scene: Scene, event: MouseEvent): Promise<void> => {
    const { picked: it } = await ask("pick_acceleration_structure", { ...scene.lineAt(event), resource_id, event_id });
    go({ picked: it?.instance }, true);
    const primitive = it && `Instance ${it.instance} (${it.name}), geometry ${it.geometry}, primitive ${it.primitive}`;
    setStatus(it ? `${primitive}, at (${valueText(it.position)})` : "Nothing is there.");
  };
  return (
    <>
      <Notes notes={geometry.notes} />
      <Viewport
        key={up}
        label="Acceleration structure"
        up={up === "y" ? [0, 1, 0] : [0, 0, 1]}
        focus={focus}
        objects={objects}
        marks={marks}
        onClick={(scene, event) => void pick(scene, event).catch((error: unknown) => setStatus(messageOf(error)))}
      />
      <StructureTable resource_id={resource_id} event_id={event_id} />
      <footer class="statusbar" aria-label="Picked">
        {status}
      </footer>
    </>
  );
}
