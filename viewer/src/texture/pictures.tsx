/** Pictures of images. */

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { bitmapOf } from "../core/arrays";
import { useFrame } from "../core/frame";
import { type Pending, useIsVisible, useQuery, useWork } from "../core/hooks";
import { Failure, messageOf } from "../core/http";
import { type Arguments, ask, keyOf, type Options, Priority, type Result } from "../core/queries";
import { Empty, Problem } from "../widgets/Await";
import { channelsOf } from "./Texel";

export type Picture = Result<"get_texture_image"> & { bitmap: ImageBitmap };

const flips = { presented: signal(false), others: signal(false) };

/** Whether an image is shown upside down. OpenGL draws so, except to its window, so the two are chosen apart. */
export function useFlip(image: number | undefined): Signal<boolean> {
  return useFrame().objects.textures.get(image ?? 0)?.is_swapchain ? flips.presented : flips.others;
}

/** Depth and integers are stretched over their range, floats are taken as linear light, and one channel is grey. */
export function usualLook(format = ""): { auto_range: boolean; gamma: boolean; channels: string } {
  const isDepth = /^(X8_)?D\d|^S8/.test(format);
  return {
    auto_range: isDepth || /_[SU]INT/.test(format),
    gamma: !isDepth && format.includes("FLOAT"),
    channels: channelsOf(format).length === 1 ? "r" : "rgb",
  };
}

export function usePicture(args: Arguments<"get_texture_image"> | null, options: Options = {}): Pending<Picture> {
  return useWork(args && keyOf("get_texture_image", args, options), async (signal) => {
    const image = await ask("get_texture_image", args ?? {}, { priority: Priority.picture, ...options }, signal);
    return { ...image, bitmap: await bitmapOf(image.png) };
  });
}

/** Before anything has been drawn there is no default target, which is no fault. */
export function PictureProblem({ pending, isDefault }: { pending: Pending<Picture>; isDefault: boolean }): JSX.Element {
  const { error, retry } = pending;
  const isBlank = isDefault && error instanceof Failure && error.kind === "usage" && error.message.includes("drawn");
  return isBlank ? <Empty>Nothing has been drawn yet.</Empty> : <Problem error={error} retry={retry} />;
}

/** It is fetched once it is on the screen and the GPU has nothing better to do. */
export function Thumbnail({ image, event }: { image: number; event: number }): JSX.Element {
  const element = useRef<HTMLSpanElement>(null);
  const look = usualLook(useFrame().objects.textures.get(image)?.format);
  const flipsY = useFlip(image);
  const args = useIsVisible(element) && { resource_id: image, event_id: event, max_size: 192, ...look };
  const { data, error, isLoading } = useQuery("get_texture_image", args, { priority: Priority.background });
  return (
    <span class="thumbnail" ref={element} aria-busy={isLoading} title={error ? messageOf(error) : undefined}>
      {data?.resource_id === image && (
        <img alt="" class={flipsY.value ? "flipped" : undefined} src={`data:image/png;base64,${data.png}`} />
      )}
    </span>
  );
}
