import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Meshlets } from "../../generated/catalogue";
import { numbersOf } from "../core/arrays";
import { counted, words } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery, useWork } from "../core/hooks";
import { ask, keyOf } from "../core/queries";
import { type Changes, go, integer, text } from "../core/route";
import { NeedsShaders } from "../pipeline/PipelineView";
import { numberColumns } from "../resources/columns";
import { Await, Empty, Notes } from "../widgets/Await";
import { Choice, Segments, Whole } from "../widgets/controls";
import { type Column, Grid } from "../widgets/Grid";
import { Link } from "../widgets/links";
import { MeshCanvas, type Shape, type Style } from "./MeshCanvas";
import { meshletColumns, meshletRoute, primitiveTable } from "./meshlets";
import { inputShape, MISSING, outputShape } from "./shapes";

/** Its rows are the vertices in the order of the draw. */
interface Vertices {
  shape: Shape | undefined;
  columns: Column[];
  count: number;
  /** For each row, its vertex in the shape. */
  order?: ArrayLike<number>;
  summary: string;
  notes?: string[];
  attributes?: { names: string[]; shown: number };
  meshlets?: Meshlets;
  streams?: { all: number[]; shown: number };
}

const STYLES: [Style, string][] = [
  ["both", "Solid with edges"],
  ["solid", "Solid"],
  ["wire", "Wireframe"],
];
const style = signal<Style>("both");
const TABLES: [boolean, string][] = [
  [false, "Vertices"],
  [true, "Primitives"],
];
const listsPrimitives = signal(false);
/** The name of the attribute that the user has chosen as the position. */
const position = signal("");

type Draw = { event_id: number; instance: number; sub_draw: number };
type Choices = { view?: number; stream?: number };

async function loadInput(draw: Draw, chosen: string, signal: AbortSignal): Promise<Vertices> {
  const mesh = await ask("get_mesh", draw, {}, signal);
  const [order, ids, names] = [
    numbersOf(mesh.indices),
    numbersOf(mesh.vertex_ids),
    mesh.attributes.map((it) => it.name),
  ];
  const shown = names.includes(chosen)
    ? names.indexOf(chosen)
    : Math.max(
        0,
        mesh.attributes.findIndex((it) => it.role === "position"),
      );
  const vertexAt = (row: number): number => order[row] ?? 0;
  const index = (row: number): number | string =>
    ids[vertexAt(row)] ?? (vertexAt(row) === MISSING ? "missing" : "restart");
  return {
    shape: inputShape(mesh, shown),
    columns: [
      { title: "Index", width: 64, isNumeric: true, cell: index },
      ...mesh.attributes.flatMap((it) => {
        const missing = new Set(Array.from(numbersOf(it.missing_rows)));
        return numberColumns(it.name, it.values, vertexAt).map((column) => ({
          ...column,
          cell: (row: number) => (missing.has(vertexAt(row)) ? "missing" : column.cell(row)),
        }));
      }),
    ],
    notes: mesh.notes,
    count: order.length,
    order,
    summary: `${words(mesh.topology)}: ${counted(mesh.vertex_count, "distinct vertex", "distinct vertices")}, ${counted(mesh.triangle_count, "triangle")}`,
    attributes: { names, shown },
  };
}

async function loadOutput(draw: Draw & Choices, stage: "vsout" | "gsout", signal: AbortSignal): Promise<Vertices> {
  const viewport = (await ask("get_pipeline_state", { event_id: draw.event_id }, {}, signal)).viewports[0];
  const data = await ask("get_post_vs_data", { ...draw, stage }, {}, signal);
  return {
    shape: outputShape(data, Number(viewport?.width ?? 1), Number(viewport?.height ?? 1)),
    columns: [
      ...(data.meshlets ? meshletColumns(data.meshlets) : []),
      ...data.attributes.flatMap((it) => numberColumns(it.name, data.vertices, undefined, it.offset, it.comp_count)),
    ],
    meshlets: data.meshlets ?? undefined,
    count: data.returned_vertices,
    summary: `${counted(data.total_vertices, "vertex", "vertices")}. The orange lines are the view volume.`,
    notes: data.notes,
    streams: { all: data.streams, shown: data.stream ?? 0 },
  };
}

export function MeshView(): JSX.Element {
  const { tree, event } = useFrame();
  return tree.kindAt(event) === "draw" ? <Draw event={event} /> : <NeedsShaders drawsOnly />;
}

function Draw({ event }: { event: number }): JSX.Element {
  const action = useQuery("get_action", { event_id: event }).data;
  const { shaders = {}, view_mask: viewMask = 0 } = useQuery("get_pipeline_state", { event_id: event }).data ?? {};
  const views = Array.from({ length: 32 }, (_, view) => view).filter((view) => (viewMask >>> view) & 1);
  const inputs = useQuery("get_vertex_inputs", { event_id: event }).data;
  const isMeshDraw = "mesh" in shaders;
  const stages = isMeshDraw
    ? [["vsout", "Mesh shader output"] as const]
    : [["input", "Input"] as const, ["vsout", "Vertex shader output"] as const];
  const later = ["geometry", "tessellation_evaluation"].some((it) => it in shaders)
    ? [["gsout", "Final output"] as const]
    : [];
  const usual = inputs && (inputs.vertex_attributes.length ? "input" : "vsout");
  const stage = !Object.keys(shaders).length ? undefined : isMeshDraw ? "vsout" : (text("mesh") ?? usual);
  const draw = { event_id: event, instance: integer("instance") ?? 0, sub_draw: integer("sub_draw") ?? 0 };
  const choices = { view: integer("multiview"), stream: stage === "gsout" ? integer("stream") : undefined };
  const loading = useWork(stage ? keyOf("get_mesh", [draw, choices, stage, position.value], {}) : null, (signal) =>
    stage === "input"
      ? loadInput(draw, position.value, signal)
      : loadOutput({ ...draw, ...choices }, stage === "gsout" ? stage : "vsout", signal),
  );
  const [row, attributes, parts] = [integer("vertex"), loading.data?.attributes, action?.sub_draws ?? []];
  const draws = parts.length || (action?.group_counts.length ?? 0);
  const streams = loading.data?.streams;
  const instances = parts[draw.sub_draw]?.num_instances ?? action?.num_instances ?? 1;
  const [meshlets, vertex] = [loading.data?.meshlets, row ?? 0];
  const [debugged, invocation]: [string, Changes] = meshlets
    ? [`the workgroup of vertex ${vertex}`, meshletRoute(meshlets, vertex)]
    : stage === "gsout" && "geometry" in shaders
      ? ["the geometry shader", { debug: "geometry" }]
      : [`vertex ${vertex}`, { debug: stage === "gsout" ? "tessellation_evaluation" : "vertex", vertex }];
  const select = (vertex: number): void => go({ vertex }, true);
  return (
    <>
      <div class="toolbar">
        <Segments label="Stage" value={stage} options={[...stages, ...later]} onChange={(mesh) => go({ mesh })} />
        <Choice label="Style" value={style.value} options={STYLES} onChange={(it) => (style.value = it)} />
        {meshlets && (
          <Segments
            label="Table"
            value={listsPrimitives.value}
            options={TABLES}
            onChange={(it) => (listsPrimitives.value = it)}
          />
        )}
        {attributes && attributes.names.length > 1 && (
          <Choice
            label="The attribute that is shown as the position"
            value={attributes.names[attributes.shown]}
            options={attributes.names.map((name) => [name, name])}
            onChange={(name) => (position.value = name)}
          />
        )}
        {draws > 1 && (
          <Whole label="Draw" value={draw.sub_draw} max={draws - 1} onChange={(it) => go({ sub_draw: it })} />
        )}
        {instances > 1 && (
          <Whole label="Instance" value={draw.instance} max={instances - 1} onChange={(instance) => go({ instance })} />
        )}
        {views.length > 1 && stage !== "input" && (
          <Choice
            label="View"
            value={`${choices.view ?? views[0]}`}
            options={views.map((it) => [`${it}`, `View ${it}`])}
            onChange={(multiview) => go({ multiview })}
          />
        )}
        {streams && streams.all.length > 1 && (
          <Choice
            label="Stream"
            value={`${streams.shown}`}
            options={streams.all.map((it) => [`${it}`, `Stream ${it}`])}
            onChange={(stream) => go({ stream })}
          />
        )}
        <span class="grows" />
        <Link
          class="button"
          to={{ view: "shader", ...invocation, instance: draw.instance, sub_draw: draw.sub_draw || null }}
        >
          Debug {debugged}
        </Link>
      </div>
      <Await pending={loading} doing="Reading the vertices">
        {({ shape, columns, count, order, summary, notes }) => (
          <>
            <Notes notes={notes} />
            {shape ? (
              <MeshCanvas
                shape={shape}
                style={style.value}
                selected={row === undefined ? undefined : (order?.[row] ?? row)}
                onPick={(vertex) => select(order ? Array.from(order).indexOf(vertex) : vertex)}
              />
            ) : (
              <Empty>The draw has no vertex attributes: its vertex shader makes the positions.</Empty>
            )}
            <div class="pane vertices">
              {meshlets && listsPrimitives.value ? (
                <Grid label="Primitives" {...primitiveTable(meshlets)} />
              ) : (
                <Grid
                  label="Vertices"
                  columns={[{ title: "Vertex", width: 64, isNumeric: true, cell: (row) => row }, ...columns]}
                  count={count}
                  selected={row}
                  onSelect={select}
                />
              )}
            </div>
            <footer class="statusbar">{summary}</footer>
          </>
        )}
      </Await>
    </>
  );
}
