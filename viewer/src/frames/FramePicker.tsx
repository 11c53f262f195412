import type { JSX } from "preact";
import { useKeys, useQuery } from "../core/hooks";
import type { Result } from "../core/queries";
import { go } from "../core/route";
import { captureAt, captureIndex, frame } from "../core/session";
import { IconButton, Whole } from "../widgets/controls";

export type FrameEntry = Result<"list_frames">["frames"][number];

export function useFrames(index = captureIndex.value): FrameEntry[] {
  const options = { capture: index, frame: captureAt(index).default_frame };
  return useQuery("list_frames", {}, options).data?.frames ?? [];
}

export function FramePicker(): JSX.Element {
  const frames = useFrames();
  const index = frames.findIndex((it) => it.frame === frame.value);
  const step = (by: number, replace = false): void => {
    const next = frames[index + by];
    if (next) go({ frame: next.frame }, replace);
  };
  const nearest = (wanted: number): number => (frames.find((it) => it.frame >= wanted) ?? frames.at(-1))?.frame ?? 0;
  useKeys({ "[": (key) => step(-1, key.repeat), "]": (key) => step(1, key.repeat) });
  return (
    <span class="group">
      <Whole label="Frame" value={frame.value} onChange={(wanted) => go({ frame: nearest(wanted) })} />
      <IconButton icon="left" label="Previous frame ([)" disabled={index <= 0} onClick={() => step(-1)} />
      <IconButton icon="right" label="Next frame (])" disabled={index >= frames.length - 1} onClick={() => step(1)} />
    </span>
  );
}
