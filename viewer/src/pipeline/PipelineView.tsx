import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { words } from "../core/format";
import { useFrame } from "../core/frame";
import { useGenerated } from "../core/generated";
import { fresh, type Pending, useQuery, useWork } from "../core/hooks";
import { MEASURING } from "../core/measured";
import { ask } from "../core/queries";
import { runsShaders } from "../events/tree";
import { Await, Empty, Notes } from "../widgets/Await";
import { Card } from "../widgets/Card";
import { EventLink, Link, ResourceLink } from "../widgets/links";
import { Addresses } from "./Addresses";
import { Constants } from "./Constants";
import * as sections from "./sections";
import type { Cell, Section, State } from "./sections";
import { Sequences } from "./Sequences";

const MAX_ELEMENTS = 64;

async function loadState(
  at: { event_id: number; sub_draw?: number },
  isMeasured: boolean,
  signal: AbortSignal,
): Promise<State> {
  const listing = { ...at, limit: MAX_ELEMENTS, may_use: !isMeasured };
  const [pipeline, inputs, bindings] = await Promise.all([
    ask("get_pipeline_state", at, {}, signal),
    ask("get_vertex_inputs", at, {}, signal),
    ask("get_shader_bindings", listing, { usesGpu: isMeasured }, signal),
  ]);
  // Reflection is for the layouts of storage buffers and the size of workgroups.
  const buffers = [...bindings.read_only_resources, ...bindings.read_write_resources];
  const stages = Object.keys(pipeline.shaders).filter(
    (stage) => stage === "compute" || buffers.some((it) => it.stage === stage && it.type === "storage_buffer"),
  );
  const reflections = await Promise.all(stages.map((stage) => ask("get_shader_reflection", { ...at, stage })));
  return { pipeline, inputs, bindings, reflections };
}

export function PipelineView(): JSX.Element {
  const { tree, event } = useFrame();
  const kind = tree.kindAt(event);
  const previous = tree.before(tree.nodeOf(event), (other) => other === kind);
  const [showsAll, setShowsAll] = useState(false);
  const { subDraw } = useGenerated();
  const useEventState = (id: number | null, isMeasured: boolean): Pending<State> => {
    const at = { event_id: id ?? 0, sub_draw: id === event ? subDraw : undefined };
    return useWork(id === null ? null : `${id} ${at.sub_draw} ${isMeasured}`, (signal) =>
      loadState(at, isMeasured, signal),
    );
  };
  const bound = useEventState(runsShaders(kind) ? event : null, false);
  // All that is bound shows at once, and gives way to the elements that a replay finds in use.
  const hasArrays = fresh(bound)?.bindings.is_exact === false;
  const measured = useEventState(hasArrays && !showsAll ? event : null, true);
  const isMeasured = !!fresh(measured);
  const loading = isMeasured || measured.error ? measured : bound;
  // The state shows first, and the marks follow.
  const earlier = fresh(loading) && previous >= 0 ? tree.eventOf(previous) : null;
  const before = fresh(useEventState(earlier, isMeasured));
  if (!runsShaders(kind)) return <NeedsShaders />;
  const toggle = hasArrays && (
    <button aria-pressed={showsAll} onClick={() => setShowsAll(!showsAll)}>
      Show unused elements
    </button>
  );
  const notes = isMeasured ? (measured.data?.bindings.notes ?? []) : measured.isLoading ? [MEASURING] : [];
  return <Await pending={loading}>{(state) => <Pipeline {...{ state, before, toggle, notes }} />}</Await>;
}

/** Says that a view is about draws and dispatches, and offers the nearest. */
export function NeedsShaders({ drawsOnly = false }: { drawsOnly?: boolean }): JSX.Element {
  const { tree, event } = useFrame();
  const test = drawsOnly ? (kind: string) => kind === "draw" : runsShaders;
  let node = tree.nodeOf(event);
  while (node < tree.size && !test(tree.kindOf(node))) node++;
  if (node === tree.size) node = tree.before(node, test);
  return (
    <Empty>
      Event {event} is not a {drawsOnly ? "draw" : "draw or a dispatch"}.{" "}
      {node >= 0 && (
        <>
          The nearest is <EventLink event={tree.eventOf(node)} />.
        </>
      )}
    </Empty>
  );
}

function Pipeline(props: { state: State; before?: State; toggle: ComponentChildren; notes: string[] }): JSX.Element {
  const { state, before, toggle, notes } = props;
  const { event_id: event, shaders, pipeline_id: pipeline, warnings } = state.pipeline;
  const isDraw = useFrame().tree.kindAt(event) === "draw";
  const [explains, setExplains] = useState(false);
  const { action, subDraw } = useGenerated();
  const tables = (of: (state: State) => Section[]): JSX.Element[] => {
    const earlier = before && of(before);
    return of(state).map((section, index) => <Compared section={section} before={earlier?.[index]} />);
  };
  const stageCard = (stage: string): JSX.Element => (
    <Card
      key={stage}
      title={`${words(stage)} shader`}
      aside={<Link to={{ view: "shader", stage }}>View and edit</Link>}
    >
      {tables((state) => sections.shaderStage(state, stage))}
      {state.bindings.constant_buffers
        .filter((block) => block.stage === stage && block.is_used)
        .flatMap((block) =>
          (block.bindings.length ? block.bindings : [{ element: 0 }]).map(({ element = 0 }) => (
            <Constants
              key={`${block.index} ${element}`}
              {...{ event, subDraw, block, element }}
              before={before?.bindings}
            />
          )),
        )}
    </Card>
  );
  const stages = Object.keys(shaders);
  return (
    <>
      <div class="toolbar" data-event={event}>
        <span class={before && before.pipeline.pipeline_id !== pipeline ? "changed" : undefined}>
          {pipeline ? <ResourceLink id={pipeline} /> : "Shader objects"}
        </span>
        {isDraw && (
          <button aria-pressed={explains} onClick={() => setExplains(!explains)}>
            Why can't I see this draw?
          </button>
        )}
        {toggle}
        <span class="grows" />
        {before && (
          <span class="faint">
            <span class="changed">Marked</span> values differ from those of{" "}
            <EventLink event={before.pipeline.event_id} />
          </span>
        )}
      </div>
      <div class="scrolls">
        <Notes notes={[...warnings, ...notes.filter((note) => !warnings.some((it) => note.endsWith(it)))]} />
        {action && <Sequences {...{ action, subDraw }} />}
        {isDraw && explains && <Visibility {...{ event, subDraw }} />}
        <div class="columns">
          <div>
            {"vertex" in shaders && (
              <Card title="Vertex input" aside={<Link to={{ view: "mesh" }}>Mesh</Link>}>
                {tables(sections.vertexInput)}
              </Card>
            )}
            {stages.filter((stage) => stage !== "fragment").map(stageCard)}
            <Addresses {...{ event, subDraw }} />
            {state.bindings.heaps && <Card title="Descriptor heaps">{tables(sections.heaps)}</Card>}
            {isDraw && <Card title="Rasteriser">{tables(sections.rasterizer)}</Card>}
          </div>
          {isDraw && (
            <div>
              {stages.filter((stage) => stage === "fragment").map(stageCard)}
              <Card title="Depth and stencil">{tables(sections.depthAndStencil)}</Card>
              <Card title="Output">{tables(sections.output)}</Card>
            </div>
          )}
        </div>
      </div>
    </>
  );
}

const MAX_PLAIN_ROWS = 24;

function Compared({ section, before }: { section: Section; before: Section | undefined }): JSX.Element | null {
  const { objects } = useFrame();
  if (!section.rows.length) return null;
  const plain = (cell: Cell | undefined): unknown => (typeof cell === "object" ? cell.id : cell);
  const name = (cell: Cell | undefined): string =>
    (typeof cell === "object" ? objects.all.get(cell.id ?? 0)?.name : cell) || "not set";
  const cells = (row: Cell[]): ComponentChildren => {
    const earlier = before?.rows.find((other) => other[0] === row[0]);
    return row.map((cell, column) => {
      const content = typeof cell === "object" ? <ResourceLink {...cell} /> : cell;
      if (column === 0) return <th scope="row">{content}</th>;
      const isChanged = before && cell !== "" && plain(cell) !== plain(earlier?.[column]);
      return (
        <td>
          <span
            class={isChanged ? "changed" : undefined}
            title={isChanged ? `Was ${name(earlier?.[column])}` : undefined}
          >
            {content}
          </span>
        </td>
      );
    });
  };
  const table = (
    <table class={section.titles ? undefined : "facts"}>
      {section.titles && (
        <thead>
          <tr>
            {section.titles.map((title) => (
              <th>{title}</th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {section.rows.map((row) => (
          <tr>{cells(row)}</tr>
        ))}
      </tbody>
    </table>
  );
  // A large array of descriptors would push the other cards out of sight.
  return section.rows.length > MAX_PLAIN_ROWS ? <div class="long-table">{table}</div> : table;
}

function Visibility({ event, subDraw }: { event: number; subDraw?: number }): JSX.Element {
  const explained = useQuery("explain_draw", { event_id: event, sub_draw: subDraw });
  return (
    <Card title="Visibility">
      <Await pending={explained} doing="Following the draw through the pipeline">
        {({ summary, fix, stages, covered_by: cover, notes }) => (
          <>
            <p>
              {summary} {fix} {cover != null && <EventLink event={cover} />}
            </p>
            <p class="faint">{stages.map((it) => `${words(it.name)}: ${it.count.toLocaleString("en")}`).join(" → ")}</p>
            <Notes notes={notes} />
          </>
        )}
      </Await>
    </Card>
  );
}
