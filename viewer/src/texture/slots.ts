/** The images that an event writes and reads. */

import { useFrame } from "../core/frame";
import { type Pending, useWork } from "../core/hooks";
import { ask } from "../core/queries";
import { runsShaders } from "../events/tree";

export interface Slot {
  image: number;
  role: string;
  mip?: number;
  layer?: number;
}

export interface Slots {
  event: number;
  outputs: Slot[];
  inputs: Slot[];
}

/** The most elements that are listed of one array of descriptors. */
const MAX_ELEMENTS = 64;

export function useSlots(): Pending<Slots> {
  const { tree, objects, event } = useFrame();
  return useWork(String(event), async (signal) => {
    const [at, kind] = [{ event_id: event }, tree.kindAt(event)];
    const isTransfer = kind === "copy" || kind === "clear" || kind === "present";
    const [state, bound, action] = await Promise.all([
      ask("get_pipeline_state", at, {}, signal),
      runsShaders(kind) ? ask("get_shader_bindings", { ...at, limit: MAX_ELEMENTS }, { usesGpu: false }, signal) : null,
      isTransfer ? ask("get_action", { ...at, read_indirect: false }, { usesGpu: false }, signal) : null,
    ]);
    const targets = (role: (slot: number) => string, list: (typeof state.depth_target)[]): Slot[] =>
      list.flatMap((it) => (it ? [{ image: it.resource_id, role: role(it.slot), mip: it.mip, layer: it.layer }] : []));
    const descriptors = (list: NonNullable<typeof bound>["samplers"] = []): Slot[] =>
      list.flatMap(({ name, is_used, bindings }) =>
        (is_used ? bindings : []).map((it) => ({
          image: it.resource_id ?? 0,
          role: bindings.length > 1 ? `${name}[${it.element}]` : name,
          mip: it.mips?.[0],
          layer: it.layers?.[0],
        })),
      );
    const images = (slots: Slot[]): Slot[] => {
      const seen = new Set<number>();
      return slots.filter(({ image }) => objects.textures.has(image) && !seen.has(image) && seen.add(image));
    };
    const source = action?.copy_source ? [{ image: action.copy_source, role: "Source" }] : [];
    return {
      event,
      outputs: images([
        ...targets((slot) => `Colour ${slot}`, state.output_targets),
        ...targets(() => "Depth", [state.depth_target]),
        ...targets(() => "Stencil", [state.stencil_target]),
        ...targets((slot) => `Resolve ${slot}`, state.resolve_targets),
        ...descriptors(bound?.read_write_resources),
        ...(action?.outputs ?? []).map((image) => ({ image, role: "Destination" })),
        ...(kind === "present" ? source.map((slot) => ({ ...slot, role: "Presented" })) : []),
      ]),
      inputs: images([...descriptors(bound?.read_only_resources), ...(kind === "present" ? [] : source)]),
    };
  });
}
