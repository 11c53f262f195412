/** Steps forwards and backwards through the values that one invocation computed on the GPU. */

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted, exact, valueText, words } from "../core/format";
import { useFrame } from "../core/frame";
import { useKeys, useWork } from "../core/hooks";
import { preference } from "../core/preferences";
import { ask, keyOf } from "../core/queries";
import { go, integer } from "../core/route";
import { usualLook } from "../texture/pictures";
import { pickedPixel } from "../texture/PixelPanel";
import { Await, Empty, Notes, Problem } from "../widgets/Await";
import { IconButton, Splitter } from "../widgets/controls";
import { Grid } from "../widgets/Grid";
import { Link } from "../widgets/links";
import { pointerLink } from "../widgets/PointerLink";
import { Code } from "./Code";
import { apply } from "./edits";
import { chosenInvocation, InvocationChoice, loadRun, type Run } from "./invocations";
import { Preview } from "./Preview";
import { Calls, RayShaders } from "./RayCalls";
import { linesAt, type Step, stopsOf, type Trace, variablesAt } from "./run";

const panelWidth = preference("variablesWidth", innerWidth > 1500 ? 460 : 330);

export function Debugger(): JSX.Element {
  const { event } = useFrame();
  const loading = useWork(keyOf("debug_vertex", [event, chosenInvocation()], {}), (signal) => loadRun(event, signal));
  const shown = Math.min(integer("run") ?? 0, (loading.data?.traces.length ?? 1) - 1);
  const trace = loading.data?.traces[shown];
  const shader = loading.data?.rays?.invocations[shown]?.shader_index;
  return (
    <>
      <div class="toolbar">
        <InvocationChoice />
        {trace && <Transport trace={trace} />}
        <span class={trace ? undefined : "grows"} />
        <Link class="button" to={{ debug: null, stage: trace?.stage, shader }}>
          Edit shader
        </Link>
      </div>
      <Await pending={loading} doing="Running the shader">
        {({ rays }) => trace && <Steps trace={trace} rays={rays} shown={shown} />}
      </Await>
    </>
  );
}

/** A run opens at its end, where every line shows its value. */
function currentStep(trace: Trace): number {
  return Math.min(integer("step") ?? Infinity, trace.steps.length - 1);
}

function Transport({ trace }: { trace: Trace }): JSX.Element {
  const stops = useMemo(() => stopsOf(trace.steps), [trace]);
  const step = currentStep(trace);
  const [next, previous] = [stops.find((it) => it > step), stops.findLast((it) => it < step)];
  const jump = (step: number | undefined): void => void (step !== undefined && go({ step }, true));
  useKeys({ n: () => jump(next), p: () => jump(previous), F10: (key) => jump(key.shiftKey ? previous : next) });
  const odd = [["NaN", trace.first_nan] as const, ["infinity", trace.first_infinity] as const];
  return (
    <>
      <span class="group">
        <IconButton icon="start" label="First line" disabled={previous === undefined} onClick={() => jump(stops[0])} />
        <IconButton
          icon="left"
          label="Previous line (P)"
          disabled={previous === undefined}
          onClick={() => jump(previous)}
        />
        <IconButton icon="right" label="Next line (N)" disabled={next === undefined} onClick={() => jump(next)} />
      </span>
      <input
        type="range"
        class="grows"
        aria-label="Step"
        max={trace.steps.length - 1}
        value={step}
        onInput={(event) => jump(event.currentTarget.valueAsNumber)}
      />
      <span class="faint" role="status">
        Step {step + 1} of {trace.steps.length}
      </span>
      {odd.map(
        ([name, at]) =>
          at != null && (
            <button class="danger" onClick={() => jump(at)}>
              First {name}
            </button>
          ),
      )}
    </>
  );
}

function Steps({ trace, rays, shown }: { trace: Trace; rays: Run["rays"]; shown: number }): JSX.Element {
  const { objects } = useFrame();
  const { steps, source_files: files } = trace;
  const index = currentStep(trace);
  const place = steps.findLast((step, at) => at <= index && step.line != null) ?? steps.find((it) => it.line != null);
  const file = place && (files.find((it) => it.name === place.file) ?? (files.length === 1 ? files[0] : undefined));
  const marks = useMemo(
    () =>
      [...linesAt(steps, index, place?.file)].map(([line, step]) => ({
        line,
        class: line === place?.line ? "line-current" : "line-visited",
        remark: `${step.is_assignment ? `${step.variable} =` : "→"} ${step.points_to ?? valueText(step.value ?? step.operation)}`,
      })),
    [trace, index],
  );
  const visit = (line: number): void => {
    const there = stopsOf(steps).filter((at) => steps[at]?.line === line && steps[at].file === place?.file);
    if (there.length) go({ step: there.find((at) => at > index) ?? there[0] }, true);
  };
  const pixel = trace.pixel && pickedPixel();
  const warnings = [
    trace.matches_untouched === false && "With logging, the shader gave another result than without.",
    trace.is_discarded && "The fragment was discarded.",
    !trace.is_discarded && trace.failure_reason && `The fragment was not written: ${words(trace.failure_reason)}.`,
    (trace.is_truncated || trace.step_count > steps.length) &&
      `Only the first ${counted(steps.length, "step")} are here.`,
  ];
  return (
    <div class="panes">
      <div class="pane">
        <Notes notes={[...warnings.filter((it) => typeof it === "string"), ...trace.notes]} />
        {!file && <Decompile trace={trace} index={rays?.invocations[shown]?.shader_index} />}
        {file && <Code text={file.text} marks={marks} focus={place.line ?? undefined} onLine={visit} />}
        <div class="pane steps" style={file && { flex: "0 0 132px" }}>
          {steps.length === 0 && <Empty>The shader computed no value.</Empty>}
          <Grid
            label="Steps"
            count={steps.length}
            selected={index}
            onSelect={(step) => go({ step }, true)}
            columns={[
              { title: "Step", width: 56, isNumeric: true, cell: (row) => row + 1 },
              ...(file ? [{ title: "Line", width: 48, isNumeric: true, cell: (row: number) => steps[row]?.line }] : []),
              { title: "Instruction", width: 220, grows: true, cell: (row) => <code>{steps[row]?.instruction}</code> },
              {
                title: "Value",
                width: 220,
                grows: true,
                cell: (row) => <code>{linkOf(trace, steps[row]) ?? valueText(steps[row]?.value, exact)}</code>,
              },
            ]}
          />
        </div>
      </div>
      <Splitter width={panelWidth} direction={-1} />
      <aside class="pane panel" style={{ flex: `0 0 ${panelWidth.value}px` }}>
        {pixel && (
          <div class="pane debugged-pixel">
            <Preview
              title={`${words(trace.stage)} shader, primitive ${trace.primitive_id ?? "unknown"}`}
              marked={pixel}
              args={{
                ...{ resource_id: pixel.resource_id, event_id: trace.event_id, mip: pixel.mip, layer: pixel.layer },
                ...usualLook(objects.textures.get(pixel.resource_id ?? 0)?.format),
              }}
            />
          </div>
        )}
        <div class="scrolls variables">
          {rays && <RayShaders rays={rays} shown={shown} />}
          <Values trace={trace} title="Outputs" rows={trace.outputs} />
          <Values
            trace={trace}
            title={`Variables of ${steps[index]?.function.split("(")[0]}`}
            rows={variablesAt(steps, index).map((at) => ({ ...(steps[at] as Step), name: steps[at]?.variable ?? "" }))}
            line={steps[index]?.line}
          />
          <Values trace={trace} title="Inputs" rows={trace.inputs} />
          <Calls trace={trace} rays={rays} shown={shown} />
        </div>
      </aside>
    </div>
  );
}

/** A shader without source can be replaced by its own translation, which has lines to step through. */
function Decompile({ trace: { event_id, stage }, index = 0 }: { trace: Trace; index?: number }): JSX.Element {
  const [failure, setFailure] = useState<unknown>(undefined);
  const replace = async (): Promise<void> => {
    const shader = await ask("disassemble_shader", { event_id, stage, index, target: "glsl" });
    const [error] = await apply({ ...shader, index }, shader.disassembly, false);
    if (error) throw new Error(`The translation does not compile: ${error.message}`);
    go({ step: null }, true);
  };
  return (
    <>
      <div class="toolbar">
        <span class="faint grows">The shader holds no source, so these are its SPIR-V instructions.</span>
        <button
          title="Edits the replay: this event runs the translation instead"
          onClick={() => void replace().catch(setFailure)}
        >
          Step through it as GLSL
        </button>
      </div>
      {failure !== undefined && <Problem error={failure} />}
    </>
  );
}

type Held = { value?: unknown; pointee?: string | null; points_to?: string | null };

const linkOf = (trace: Trace, held: Held | undefined): JSX.Element | undefined =>
  held?.points_to ? pointerLink(trace, held.value, held.pointee) : undefined;

interface ValuesProps {
  trace: Trace;
  title: string;
  rows: (Held & { name: string; type?: string | null; line?: number | null })[];
  /** The rows of this line are marked. */
  line?: number | null;
}

function Values({ trace, title, rows, line }: ValuesProps): JSX.Element | null {
  if (!rows.length) return null;
  return (
    <table aria-label={title}>
      <caption>{title}</caption>
      {rows.map((row) => (
        <tr>
          <th scope="row" title={row.type ?? undefined}>
            {row.name}
          </th>
          <td class="mono" title={valueText(row.value, exact)}>
            <span class={line != null && row.line === line ? "changed" : undefined}>
              {linkOf(trace, row) ?? valueText(row.value)}
            </span>
          </td>
        </tr>
      ))}
    </table>
  );
}
