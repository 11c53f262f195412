import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { undo } from "../core/experiments";
import { words } from "../core/format";
import { useFrame } from "../core/frame";
import { useGenerated } from "../core/generated";
import { useQuery, useWork } from "../core/hooks";
import { preference } from "../core/preferences";
import { ask } from "../core/queries";
import { go, integer, text } from "../core/route";
import { runsShaders } from "../events/tree";
import { NeedsShaders } from "../pipeline/PipelineView";
import { usualLook } from "../texture/pictures";
import { useSlots } from "../texture/slots";
import { Await, Problem } from "../widgets/Await";
import { Choice, Segments, Splitter } from "../widgets/controls";
import { Link } from "../widgets/links";
import { Code } from "./Code";
import { Debugger } from "./Debugger";
import { appliedEdit, apply, type Diagnostics, draftKey, drafts, languageOf, type Shader } from "./edits";
import { debugKindOf } from "./invocations";
import { Preview } from "./Preview";
import { Prints } from "./Prints";

const TARGETS = [
  ["source", "Source"],
  ["glsl", "GLSL"],
  ["hlsl", "HLSL"],
  ["spirv", "SPIR-V"],
] as const;

const wantedTarget = signal<Shader["target"]>("source");
const previewWidth = preference("previewWidth", innerWidth > 1500 ? 520 : 300);

export function ShaderView(): JSX.Element {
  const { tree, event } = useFrame();
  if (text("debug")) return <Debugger />;
  return runsShaders(tree.kindAt(event)) ? <Shaders /> : <NeedsShaders />;
}

function Shaders(): JSX.Element {
  const { event } = useFrame();
  const [wantedStage, wanted] = [text("stage") ?? "fragment", wantedTarget.value];
  const index = integer("shader") ?? 0;
  const part = { event_id: event, sub_draw: useGenerated().subDraw };
  const loading = useWork(`${event} ${part.sub_draw} ${wantedStage} ${index} ${wanted}`, async (signal) => {
    const stages = Object.keys((await ask("get_pipeline_state", part, {}, signal)).shaders);
    const at = { ...part, stage: stages.includes(wantedStage) ? wantedStage : stages[0], index };
    const assembly = { ...(await ask("disassemble_shader", at, {}, signal)), ...part, index };
    const target = assembly.available_targets.includes(wanted) ? wanted : "glsl";
    if (target === "spirv") return { stages, shader: assembly };
    return ask("disassemble_shader", { ...at, target }, {}, signal).then(
      (shader) => ({ stages, shader: { ...shader, ...part, index } }),
      (failure: unknown) => ({ stages, shader: assembly, failure }),
    );
  });
  return (
    <div class="panes">
      <div class="pane">
        <Await pending={loading}>
          {(loaded) => (
            <>
              <Editor key={draftKey(loaded.shader)} shader={loaded.shader} stages={loaded.stages} />
              {"failure" in loaded && <Problem error={loaded.failure} />}
            </>
          )}
        </Await>
        <Prints />
      </div>
      <Splitter width={previewWidth} direction={-1} />
      <Previews />
    </div>
  );
}

function Editor({ shader, stages }: { shader: Shader; stages: string[] }): JSX.Element {
  const [key, edit, language] = [draftKey(shader), appliedEdit(shader), languageOf(shader)];
  const source = drafts.value[key] ?? shader.disassembly;
  const [everywhere, setEverywhere] = useState(true);
  const [outcome, setOutcome] = useState<{ errors?: Diagnostics; failure?: unknown; isBusy?: boolean }>({});
  const write = (text: string): void => void (drafts.value = { ...drafts.peek(), [key]: text });
  const submit = (): void => {
    if (outcome.isBusy || !language) return;
    setOutcome({ isBusy: true });
    apply(shader, drafts.peek()[key] ?? source, everywhere).then(
      (errors) => setOutcome({ errors }),
      (failure: unknown) => setOutcome({ failure }),
    );
  };
  const revert = (): void => {
    write(shader.disassembly);
    setOutcome({});
    if (edit) undo([edit.id]);
  };
  const marks = useMemo(
    () =>
      outcome.errors?.flatMap(({ line, message }) => (line ? [{ line, class: "line-error", remark: message }] : [])),
    [outcome],
  );
  const origin = {
    source: [shader.source_files.join(", "), ...shader.macros.map((it) => `-D${it}`)].join(" "),
    glsl: "Decompiled from SPIR-V",
    hlsl: "Decompiled from SPIR-V",
    spirv: "",
  }[shader.target];
  const cautions = shader.target === "spirv" ? [] : shader.edit_notes;
  const debug = debugKindOf(shader.stage);
  return (
    <>
      <div class="toolbar">
        <Segments
          label="Stage"
          value={shader.stage}
          options={stages.map((stage) => [stage, words(stage)])}
          onChange={(stage) => go({ stage })}
        />
        {debug === "ray" && <RayShaderChoice shader={shader} />}
        <Segments
          label="Language"
          value={shader.target}
          options={TARGETS.filter(([target]) => shader.available_targets.includes(target))}
          onChange={(target) => (wantedTarget.value = target)}
        />
        <span class="grows" />
        {debug && (
          <Link class="button" to={{ debug, sub_draw: shader.sub_draw }}>
            Debug
          </Link>
        )}
        {language && (
          <span class="group">
            <button disabled={!edit && source === shader.disassembly} onClick={revert}>
              Revert
            </button>
            <button class="primary" title="Ctrl+Enter" disabled={outcome.isBusy} onClick={submit}>
              Apply
            </button>
          </span>
        )}
      </div>
      {cautions.length > 0 && (
        <div class="banner caution" role="note">
          {[...(shader.is_editable ? [] : ["This text cannot be edited."]), ...cautions].join(" ")}
        </div>
      )}
      <Code
        text={source}
        isAssembly={shader.target === "spirv"}
        marks={marks}
        focus={marks?.[0]?.line}
        onEdit={language && write}
        onApply={submit}
      />
      {outcome.failure !== undefined && <Problem error={outcome.failure} retry={submit} />}
      {!!outcome.errors?.length && (
        <Problem error={outcome.errors.map((it) => (it.line ? `Line ${it.line}: ` : "") + it.message).join("\n")} />
      )}
      <footer class="statusbar">
        <span class="grows">
          {edit?.text === source ? "Applied" : source !== shader.disassembly || edit ? "Not applied yet" : origin}
        </span>
        {language && (
          <label>
            <input type="checkbox" checked={everywhere} onChange={() => setEverywhere(!everywhere)} />
            Apply wherever this shader is used
          </label>
        )}
      </footer>
    </>
  );
}

function RayShaderChoice({ shader }: { shader: Shader }): JSX.Element | null {
  const state = useQuery("get_ray_tracing_state", { event_id: shader.event_id, limit: 0 }, { usesGpu: false }).data;
  const own = state?.groups.flatMap((group) => group.shaders).filter((it) => it.stage === shader.stage) ?? [];
  const options = [...new Map(own.map((it) => [it.index, `${it.index}: ${it.name}, ${it.entry_point}`]))];
  const choose = (index: number): void => go({ stage: shader.stage, shader: index });
  return options.length > 1 ? <Choice label="Shader" value={shader.index} options={options} onChange={choose} /> : null;
}

function Previews(): JSX.Element {
  const { objects } = useFrame();
  const slots = useSlots().data;
  const image = slots?.outputs[0]?.image;
  const look = usualLook(objects.textures.get(image ?? 0)?.format);
  return (
    <aside class="pane previews" style={{ flex: `0 0 ${previewWidth.value}px` }}>
      {image && <Preview title="After this event" args={{ resource_id: image, event_id: slots?.event, ...look }} />}
      <Preview title="The whole frame" args={{}} />
    </aside>
  );
}
