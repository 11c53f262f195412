/** What can be laid over a render target. */

import { bitmapOf, numbersOf } from "../core/arrays";
import { counted } from "../core/format";
import { useFrame } from "../core/frame";
import { type Pending, useWork } from "../core/hooks";
import { type Arguments, ask, keyOf, type Result } from "../core/queries";

export const OVERLAYS = [
  [undefined, "No overlay"],
  ["draw", "Highlight draw"],
  ["wireframe", "Wireframe"],
  ["tests", "Depth and stencil test"],
  ["overdraw", "Overdraw"],
  ["invalid", "NaN, infinite, negative"],
] as const;

export interface Overlay {
  bitmap?: ImageBitmap;
  legend: [colour: string | null, meaning: string][];
}

type Colour = [number, number, number, number];

const DIMMED: Colour = [0, 0, 0, 130];
const CLEAR: Colour = [0, 0, 0, 0];
const MAGENTA: Colour = [255, 40, 200, 130];
const YELLOW: Colour = [220, 255, 60, 255];
const GREEN: Colour = [40, 220, 90, 190];
const RED: Colour = [255, 50, 50, 190];

const css = ([r, g, b]: Colour): string => `rgb(${r} ${g} ${b})`;

/** Gives the picture, and how many pixels have each colour. */
async function paint(
  [width, height]: Result<"analyze_overdraw">["size"],
  colourOf: (index: number) => Colour,
): Promise<[ImageBitmap, (colour: Colour) => string]> {
  const [image, counts] = [new ImageData(width, height), new Map<Colour, number>()];
  for (let index = 0; index < width * height; index++) {
    const colour = colourOf(index);
    image.data.set(colour, 4 * index);
    counts.set(colour, (counts.get(colour) ?? 0) + 1);
  }
  return [await createImageBitmap(image), (colour) => counted(counts.get(colour) ?? 0, "pixel")];
}

export function useOverlay(name: string | undefined, image: number | undefined): Pending<Overlay> {
  const { tree, event } = useFrame();
  const key = name && image ? keyOf("analyze_overdraw", [name, image, event], {}) : null;
  return useWork(key, async (signal): Promise<Overlay> => {
    const count = (args: Arguments<"analyze_overdraw">): Promise<Result<"analyze_overdraw">> =>
      ask("analyze_overdraw", { resource_id: image, ...args }, {}, signal);
    if (name === "invalid") {
      return {
        legend: [
          ["#f00", "NaN"],
          ["#0f0", "Infinite"],
          ["#00f", "Negative"],
        ],
      };
    }
    if (name === "overdraw") {
      const { heat_map: png, average_overdraw: mean, max_overdraw: most } = await count({ last_event: event });
      const summary = `Fragments a pixel up to this event: ${mean.toFixed(2)} on average, ${most} at most`;
      return { bitmap: await bitmapOf(png), legend: [[null, summary]] };
    }
    if (tree.kindAt(event) !== "draw") return { legend: [[null, "This overlay needs a draw."]] };
    const { size, counts } = await count({ event_ids: [event], wireframe: name === "wireframe" });
    const covered = numbersOf(counts);
    if (name === "wireframe") {
      const [bitmap] = await paint(size, (index) => (covered[index] ? YELLOW : CLEAR));
      return { bitmap, legend: [[css(YELLOW), "The draw's edges"]] };
    }
    if (name === "draw") {
      const [bitmap, pixels] = await paint(size, (index) => (covered[index] ? MAGENTA : DIMMED));
      return { bitmap, legend: [[css(MAGENTA), `The draw covers ${pixels(MAGENTA)}`]] };
    }
    const passed = numbersOf((await count({ event_ids: [event], after_tests: true })).counts);
    const [bitmap, pixels] = await paint(size, (index) => (passed[index] ? GREEN : covered[index] ? RED : DIMMED));
    return {
      bitmap,
      legend: [
        [css(GREEN), `${pixels(GREEN)} passed`],
        [css(RED), `${pixels(RED)} failed`],
      ],
    };
  });
}
