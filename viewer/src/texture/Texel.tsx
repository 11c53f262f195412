/** The values of single pixels. */

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { rowOf } from "../core/arrays";
import { exact } from "../core/format";
import { fresh, useQuery } from "../core/hooks";
import type { Arguments } from "../core/queries";
import type { Point } from "./Stage";

/** The image, the event and the part of the image. */
export type Slice = Pick<Arguments<"pick_pixel">, "event_id" | "mip" | "layer" | "sample" | "aspect"> & {
  resource_id?: number;
};

/** The values under the cursor come in squares of this side. */
const TILE = 128;

/** The channels that a format stores, as letters of `rgba`. */
export function channelsOf(format: string): string[] {
  if (/^(X8_)?D\d|^S8/.test(format)) return ["r"];
  const stored = [..."rgba"].filter((letter) => new RegExp(`${letter.toUpperCase()}\\d`).test(format));
  return stored.includes("r") && !format.includes("BLOCK") ? stored : [..."rgba"];
}

/** `values` are as a shader reads them. */
export function Swatch({ values, format }: { values: unknown[]; format: string }): JSX.Element {
  const [scale, isGrey] = [format.endsWith("INT") ? 255 : 1, channelsOf(format).length === 1];
  const rgb = [0, 1, 2].map((at) => Math.max(0, Math.min(1, Number(values[isGrey ? 0 : at]) / scale || 0)));
  const space = /SRGB|FLOAT/.test(format) && !isGrey ? "srgb-linear" : "srgb";
  return <span class="swatch" style={{ background: `color(${space} ${rgb.join(" ")})` }} />;
}

export function Channels(props: { values: unknown[]; format: string; text?: (value: unknown) => string }): JSX.Element {
  const { values, format, text = exact } = props;
  return (
    <span class="channels">
      <Swatch values={values} format={format} />
      {channelsOf(format).map((letter) => (
        <span class={`channel-${letter}`}>{text(values["rgba".indexOf(letter)])}</span>
      ))}
    </span>
  );
}

interface HoverProps {
  hovered: Signal<Point | null>;
  slice: Slice;
  size: readonly number[];
  /** What stands in its place while the cursor is elsewhere. */
  hint?: string;
  capture?: number;
  frame?: number;
}

export function HoveredTexel({ hovered, slice, size, hint, capture, frame }: HoverProps): JSX.Element {
  const [width = 0, height = 0] = size;
  const pixel = hovered.value && hovered.value.x < width && hovered.value.y < height && hovered.value;
  const corner = pixel && { x: pixel.x - (pixel.x % TILE), y: pixel.y - (pixel.y % TILE) };
  const region = corner && { ...corner, w: Math.min(TILE, width - corner.x), h: Math.min(TILE, height - corner.y) };
  const tile = fresh(useQuery("read_texture_pixels", region && { ...slice, ...region }, { capture, frame }));
  if (!pixel || !region) return <>{hint}</>;
  const values = tile && rowOf(tile.pixels, (pixel.y - region.y) * region.w + pixel.x - region.x);
  return (
    <span class="group mono" role="status" aria-label="Pixel under the cursor">
      <span class="faint">
        {pixel.x}, {pixel.y}
      </span>
      {tile && values && <Channels values={values} format={tile.format} />}
    </span>
  );
}
