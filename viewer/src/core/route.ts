/** The address's fragment, which holds everything that a link or the Back button should bring back. */

import { signal } from "@preact/signals";

/** What belongs to one image, buffer or object, and to a shader's run. */
const SUBJECT = ["mip", "layer", "sample", "aspect", "offset", "stride", "layout", "dtype"] as const;
const INVOCATION = [
  "fragment",
  "vertex",
  "primitive",
  "instance",
  "sub_draw",
  "invocation",
  "workgroup",
  "task",
] as const;
const DEBUG = ["debug", ...INVOCATION, "only_ray", "run", "step"] as const;
const PIXEL = ["x", "y", "pixel_event", "pixel_image", "pixel_mip", "pixel_layer"] as const;
const RAYS = ["ray_x", "ray_y", "ray_z", "ray"] as const;

export type Key =
  | ((typeof RAYS)[number] | "structure" | "picked")
  | (typeof SUBJECT | typeof DEBUG | typeof PIXEL)[number]
  | ("capture" | "frame" | "event" | "group" | "view" | "image" | "buffer" | "object" | "overlay" | "stage" | "shader")
  | ("mesh" | "multiview" | "stream" | "moment" | "other_frame" | "other_event");
export type Changes = Partial<Record<Key, string | number | null | undefined>>;

/** What no longer holds once a key changes. */
const OUTDATES: Partial<Record<Key, readonly Key[]>> = {
  capture: ["frame", "event", "group", "image", "buffer", "object", "moment", ...SUBJECT, ...DEBUG, ...PIXEL],
  frame: ["event", "group", "moment", "other_event", "multiview", "stream", ...DEBUG, ...PIXEL],
  event: ["group", "shader", "other_event", "multiview", "stream", ...DEBUG],
  image: ["mip", "layer", "sample", "aspect"],
  buffer: ["offset", "stride", "layout", "dtype"],
  debug: DEBUG,
  stage: ["shader"],
  x: PIXEL,
  ray_x: RAYS,
  structure: ["picked"],
};

const read = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));
const current = signal(read());
let replacing: number | undefined;

addEventListener("popstate", () => {
  clearTimeout(replacing);
  current.value = read();
});

export function text(key: Key): string | undefined {
  return current.value.get(key) ?? undefined;
}

export function integer(key: Key): number | undefined {
  const given = text(key);
  return given && /^\d+$/.test(given) ? Number(given) : undefined;
}

function changed(changes: Changes): URLSearchParams {
  const next = new URLSearchParams(current.value);
  for (const key of Object.keys(changes) as Key[]) OUTDATES[key]?.forEach((outdated) => next.delete(outdated));
  for (const [key, value] of Object.entries(changes)) {
    if (value == null) next.delete(key);
    else next.set(key, String(value));
  }
  return next;
}

export function hrefOf(changes: Changes): string {
  return `#${changed(changes).toString()}`;
}

/** With `replace`, Back skips the place that is left, as it should while a key is held or a slider is dragged. */
export function go(changes: Changes, replace = false): void {
  const [from, next] = [current.peek().toString(), changed(changes)];
  if (next.toString() === from) return;
  const write = (fragment: string): void => history.replaceState(null, "", `#${fragment}`);
  clearTimeout(replacing);
  if (replace) {
    // Browsers limit how often the address may change.
    replacing = window.setTimeout(() => write(next.toString()), 150);
  } else {
    if (read().toString() !== from) write(from);
    history.pushState(null, "", `#${next.toString()}`);
  }
  current.value = next;
}
