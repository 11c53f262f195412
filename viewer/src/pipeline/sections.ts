/** The state at an event as tables of plain data, which can be compared cell by cell with another event's. */

import { bytes, exact, sizeText, valueText, words } from "../core/format";
import type { Result } from "../core/queries";
import type { Changes } from "../core/route";
import { layoutText } from "../resources/attributes";

export interface State {
  pipeline: Result<"get_pipeline_state">;
  inputs: Result<"get_vertex_inputs">;
  bindings: Result<"get_shader_bindings">;
  reflections: Result<"get_shader_reflection">[];
}

/** Text, or a link to a resource. */
export type Cell = string | { id: number | null | undefined; to?: Changes };

/** The first cell of a row says what the row is about. */
export interface Section {
  titles?: string[];
  rows: Cell[][];
}

const onOff = (flag: boolean): string => (flag ? "On" : "Off");
const facts = (rows: Record<string, Cell | false | null | undefined>): Section => ({
  rows: Object.entries(rows).flatMap(([name, cell]) => (cell ? [[name, cell]] : [])),
});
const area = (it: Record<"x" | "y" | "width" | "height", unknown>): string =>
  `${exact(it.width)}×${exact(it.height)} at ${exact(it.x)}, ${exact(it.y)}`;
const numbered = (name: string, texts: string[]): Record<string, string> =>
  Object.fromEntries(texts.map((text, index) => [texts.length > 1 ? `${name} ${index}` : name, text]));
const operation = (name: string): string => words(name).replace("Dont", "Don't");
const hex = (value: number): string => `0x${value.toString(16)}`;

export function vertexInput({ pipeline, inputs }: State): Section[] {
  const { index_buffer: indices, vertex_buffers: buffers, vertex_attributes: attributes } = inputs;
  const rows = attributes.map(({ name, location, format, vertex_buffer: slot, byte_offset: offset, per_instance }) => {
    const buffer = buffers.find((it) => it.slot === slot);
    const together = attributes.filter((it) => it.vertex_buffer === slot);
    const layout = layoutText(together.map((it) => ({ name: it.name, format: it.format, offset: it.byte_offset })));
    const link = { id: buffer?.resource_id, to: { layout, offset: buffer?.byte_offset, stride: buffer?.byte_stride } };
    const place = `${(buffer?.byte_offset ?? 0) + offset}`;
    return [
      `${location}`,
      name,
      format,
      link,
      place,
      `${buffer?.byte_stride ?? "–"}${per_instance ? " an instance" : ""}`,
    ];
  });
  const indexBits = 8 * (indices?.byte_stride ?? 0);
  return [
    facts({
      Topology: words(pipeline.topology),
      "Primitive restart": pipeline.primitive_restart && "On",
      "Patch points": pipeline.topology === "PATCH_LIST" && `${pipeline.patch_control_points}`,
      "Index buffer": indices && {
        id: indices.resource_id,
        to: { layout: `R${indexBits}_UINT index`, offset: indices.byte_offset },
      },
      Indices: indices && `${indexBits}-bit, from byte ${indices.byte_offset}`,
      Condition: pipeline.condition && {
        id: pipeline.condition.resource_id,
        to: { layout: "uint", offset: pipeline.condition.byte_offset },
      },
      ...Object.fromEntries(pipeline.feedback_buffers.map((it) => [`Feedback ${it.slot}`, { id: it.resource_id }])),
    }),
    { titles: ["Location", "Name", "Format", "Buffer", "Offset", "Stride"], rows },
  ];
}

export function shaderStage({ pipeline, bindings, reflections }: State, stage: string): Section[] {
  const shader = pipeline.shaders[stage];
  const declared = reflections.find((it) => it.stage === stage);
  const tableOf = (set: number, binding: number, offset = 0): Changes => {
    const index = declared?.resources.findIndex((it) => it.set === set && it.binding === binding) ?? -1;
    const layout = declared?.block_layouts[index];
    return layout ? { offset, layout } : {};
  };
  const uniforms = bindings.constant_buffers.filter((it) => it.stage === stage && it.source === "buffer" && it.is_used);
  const others = [...bindings.read_only_resources, ...bindings.read_write_resources, ...bindings.samplers];
  const rows: Cell[][] = [];
  for (const block of uniforms) {
    const { set, binding, name, byte_size: size } = block;
    for (const it of block.bindings.length ? block.bindings : [{ ...block, element: 0 }]) {
      const index = block.array_size === 1 ? "" : `[${it.element}]`;
      rows.push([
        `${set}.${binding}${index}`,
        name + index,
        { id: it.resource_id, to: tableOf(set ?? 0, binding ?? 0, it.byte_offset ?? 0) },
        `${bytes(size)} at ${it.byte_offset ?? 0}`,
        "",
      ]);
    }
    if (block.is_truncated) rows.push([`${set}.${binding}…`, `More of ${name} are not listed`, "", "", ""]);
  }
  for (const resource of others.filter((it) => it.stage === stage && it.is_used)) {
    const { set, binding, name, bindings: elements } = resource;
    if (!elements.length)
      rows.push([
        `${set}.${binding}`,
        name,
        resource.is_narrowed ? "none used" : resource.descriptor_buffer ? "in a buffer" : "none",
        "",
        "",
      ]);
    for (const it of elements) {
      const index = elements.length > 1 || resource.is_narrowed ? `[${it.element}]` : "";
      const range = it.byte_size != null ? `${bytes(it.byte_size)} at ${it.byte_offset ?? 0}` : "";
      rows.push([
        `${set}.${binding}${index}`,
        name + index,
        resource.type === "sampler" ? "" : { id: it.resource_id, to: tableOf(set, binding, it.byte_offset ?? 0) },
        it.size ? `${sizeText(it.size)} ${it.format}` : range,
        it.sampler_id ? { id: it.sampler_id } : "",
      ]);
    }
    if (resource.is_truncated) rows.push([`${set}.${binding}…`, `More of ${name} are not listed`, "", "", ""]);
  }
  return [
    facts({
      Module: { id: shader?.resource_id },
      "Entry point": shader?.entry_point !== "main" && shader?.entry_point,
      Workgroup: declared?.workgroup_size && sizeText(declared.workgroup_size),
    }),
    { titles: ["Binding", "Name", "Resource", "", rows.some((row) => row[4]) ? "Sampler" : ""], rows },
  ];
}

export function heaps({ bindings }: State): Section[] {
  const all = bindings.heaps ?? [];
  const starts = all.map((it): Cell[] => [
    `${words(it.type)}s`,
    { id: it.resource_id, to: { offset: it.byte_offset } },
    `from byte ${it.byte_offset}`,
  ]);
  const rows = all.flatMap(({ type, descriptors, is_truncated: isTruncated }): Cell[][] => [
    ...descriptors.map((it) => [
      `${words(type)} at ${it.element}`,
      { id: it.resource_id ?? it.sampler_id },
      it.size
        ? `${sizeText(it.size)} ${it.format}`
        : it.byte_size != null
          ? `${bytes(it.byte_size)} at ${it.byte_offset ?? 0}`
          : "",
    ]),
    ...(isTruncated ? [[`${words(type)}…`, "More are not listed", ""]] : []),
  ]);
  return [{ rows: starts }, { titles: ["Descriptor", "Holds", ""], rows }];
}

export function rasterizer({ pipeline }: State): Section[] {
  const { rasterizer: it, multisample: samples, viewports, scissors } = pipeline;
  const bias = `${exact(it.depth_bias)}, slope ${exact(it.depth_bias_slope)}, clamp ${exact(it.depth_bias_clamp)}`;
  const viewport = (one: (typeof viewports)[number]): string =>
    `${area(one)}, depth ${exact(one.min_depth)} to ${exact(one.max_depth)}`;
  return [
    facts({
      Discard: it.discard && "On",
      Fill: words(it.fill_mode),
      Cull: words(it.cull_mode),
      "Front face": it.front_ccw ? "Counter-clockwise" : "Clockwise",
      ...numbered("Viewport", viewports.map(viewport)),
      ...numbered("Scissor", scissors.map(area)),
      "Depth bias": it.depth_bias_enable ? bias : "Off",
      "Depth clamp": onOff(it.depth_clamp),
      "Depth clip": it.depth_clip != null && onOff(it.depth_clip),
      "Clip depth": it.depth_negative_one_to_one && "−1 to 1",
      Lines: `${exact(it.line_width)} wide, ${words(it.line_mode).toLowerCase()}${it.line_stipple ? ", stippled" : ""}`,
      Conservative: !it.conservative.startsWith("DISABLED") && words(it.conservative.replace("_EXT", "")),
      "Provoking vertex": it.provoking_vertex_last && "Last",
      Samples: `${samples.samples}, mask ${hex(samples.sample_mask)}`,
      "Sample shading": samples.sample_shading && exact(samples.min_sample_shading),
      "Alpha to coverage": samples.alpha_to_coverage && "On",
      "Alpha to one": samples.alpha_to_one && "On",
    }),
  ];
}

export function depthAndStencil({ pipeline }: State): Section[] {
  const { depth_state: depth, stencil_state: stencil } = pipeline;
  const faces = stencil.stencil_enable ? Object.entries({ Front: stencil.front, Back: stencil.back }) : [];
  return [
    facts({
      "Depth test": depth.depth_enable ? words(depth.depth_function) : "Off",
      "Depth write": onOff(depth.depth_write_mask),
      "Depth bounds": depth.bounds_enable ? depth.bounds.map(exact).join(" to ") : "Off",
      "Stencil test": onOff(stencil.stencil_enable),
    }),
    {
      titles: ["Face", "Test", "Pass", "Fail", "Depth fail", "Reference", "Read", "Write"],
      rows: faces.map(([face, it]) => [
        face,
        ...[it.function, it.pass_op, it.fail_op, it.depth_fail_op].map(words),
        ...[it.reference, it.compare_mask, it.write_mask].map(hex),
      ]),
    },
  ];
}

export function output({ pipeline }: State): Section[] {
  const { blends, blend_factor: constants, logic_op_enable, logic_op } = pipeline.color_blend;
  const equation = ({ source, destination, operation }: (typeof blends)[number]["color"]): string => {
    const [from, onto] = [`src × ${words(source).toLowerCase()}`, `dst × ${words(destination).toLowerCase()}`];
    const sums = { ADD: `${from} + ${onto}`, SUBTRACT: `${from} − ${onto}`, REVERSE_SUBTRACT: `${onto} − ${from}` };
    return operation in sums ? sums[operation as keyof typeof sums] : words(operation);
  };
  const targets = Object.entries<(typeof pipeline.depth_target)[]>({
    Colour: pipeline.output_targets,
    Depth: [pipeline.depth_target],
    Stencil: [pipeline.stencil_target],
    Resolve: pipeline.resolve_targets,
    Input: pipeline.input_targets,
  });
  const rows = targets.flatMap(([role, list]) =>
    list
      .filter((it) => it != null)
      .map((it) => [
        role === "Depth" || role === "Stencil" ? role : `${role} ${it.slot}`,
        { id: it.resource_id },
        `${sizeText(it.size)} ${it.format}${it.mip ? `, mip ${it.mip}` : ""}${it.layer ? `, layer ${it.layer}` : ""}`,
        it.clear_value
          ? `Clear to ${valueText(it.clear_value, (value) => String(+Number(value).toFixed(3)))}`
          : operation(it.load_op),
        operation(it.store_op),
      ]),
  );
  return [
    { titles: ["Target", "Image", "", "Load", "Store"], rows },
    {
      titles: ["Blend", "Writes", "Colour", "Alpha"],
      rows: blends.map((it, slot) => [
        `Colour ${slot}`,
        (!it.writes_disabled && it.write_mask.join("")) || "Nothing",
        ...(it.enabled ? [equation(it.color), equation(it.alpha)] : ["Off", "Off"]),
      ]),
    },
    facts({
      "Blend constants": JSON.stringify(blends).includes("CONSTANT") && valueText(constants),
      "Logic operation": logic_op_enable && words(logic_op),
      "Render area": pipeline.render_area && area(pipeline.render_area),
      Subpass: !!pipeline.subpass && `${pipeline.subpass}`,
      "View mask": !!pipeline.view_mask && hex(pipeline.view_mask),
    }),
  ];
}
