/** The user's changes to shader text, before and after they are applied. */

import { signal } from "@preact/signals";
import { experiments } from "../core/experiments";
import { ask, change, type Result } from "../core/queries";
import { captureIndex, frame } from "../core/session";

/** With its `index` among a ray tracing pipeline's shaders of its stage, and its sub-draw of generated commands. */
export type Shader = Result<"disassemble_shader"> & { index?: number; sub_draw?: number };

export type Diagnostics = Result<"check_shader">["errors"];

/** By `draftKey`. They stay while the user looks at other events. */
export const drafts = signal<Record<string, string>>({});
/** By frame and shader: the experiment that an edit became. */
const applied = signal<Record<string, { id: number; text: string }>>({});

export const draftKey = (shader: Shader): string =>
  `${captureIndex.value} ${shader.resource_id} ${shader.stage} ${shader.index} ${shader.target}`;
const appliedKey = (shader: Shader): string =>
  `${captureIndex.value} ${frame.value} ${shader.resource_id} ${shader.stage} ${shader.index}`;

/** Of a text that can be edited. */
export function languageOf(shader: Shader): "glsl" | "hlsl" | "slang" | undefined {
  const name = shader.target === "source" ? shader.source_language?.toLowerCase() : shader.target;
  return !shader.is_editable ? undefined : name === "hlsl" || name === "slang" ? name : "glsl";
}

export function appliedEdit(shader: Shader): { id: number; text: string } | undefined {
  const edit = applied.value[appliedKey(shader)];
  return experiments.value.some((it) => it.experiment_id === edit?.id) ? edit : undefined;
}

/** Replaces the shader, and any earlier edit of it. Text that does not compile changes nothing. */
export async function apply(shader: Shader, source: string, everywhere: boolean): Promise<Diagnostics> {
  const [earlier, key, language] = [appliedEdit(shader), appliedKey(shader), languageOf(shader)];
  const text = { source, language, stage: shader.stage, index: shader.index, sub_draw: shader.sub_draw };
  const { is_valid: isValid, errors } = await ask("check_shader", { ...text, event_id: shader.event_id });
  if (!isValid) return errors;
  const added = await change("add_experiment", { kind: "shader", event_ids: [shader.event_id], everywhere, ...text });
  applied.value = { ...applied.value, [key]: { id: added.experiment_id ?? 0, text: source } };
  if (earlier) await change("remove_experiments", { experiment_ids: [earlier.id] });
  return [];
}
