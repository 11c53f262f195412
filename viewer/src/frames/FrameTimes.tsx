import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { milliseconds } from "../core/format";
import { go } from "../core/route";
import { frame } from "../core/session";
import type { FrameEntry } from "./FramePicker";

const MAX_BARS = 150;

const timeOf = (entry: FrameEntry | undefined): number => entry?.milliseconds ?? 0;

/** The program's frame times. Where a bar stands for several frames it is the slowest, so no hitch is lost. */
export function FrameTimes({ frames }: { frames: FrameEntry[] }): JSX.Element | null {
  const [hovered, setHovered] = useState<FrameEntry | null>(null);
  const each = Math.ceil(frames.length / MAX_BARS);
  const { bars, median, top } = useMemo(() => {
    const slowest = (bar: number): FrameEntry =>
      frames.slice(bar * each, (bar + 1) * each).reduce((a, b) => (timeOf(b) > timeOf(a) ? b : a));
    const bars = Array.from({ length: each && Math.ceil(frames.length / each) }, (_, bar) => slowest(bar));
    const times = frames.flatMap((it) => it.milliseconds ?? []).sort((a, b) => a - b);
    const median = times[times.length >> 1] ?? 0;
    // One long frame of loading would flatten all the others.
    return { bars, median, top: Math.min(times.at(-1) ?? 0, 4 * median) };
  }, [frames]);
  if (!top) return null;
  const index = frames.findIndex((it) => it.frame === frame.value);
  const told = hovered ?? frames[index];
  return (
    <figure class="frame-times" aria-label="Frame times" onPointerLeave={() => setHovered(null)}>
      <figcaption>
        <span>{told && `Frame ${told.frame}: ${told.milliseconds == null ? "–" : milliseconds(timeOf(told))}`}</span>
        <span class="faint">median {milliseconds(median)}</span>
      </figcaption>
      <div>
        {bars.map((entry, bar) => (
          <span
            class={timeOf(entry) > 2 * median ? "slow" : undefined}
            aria-current={bar === Math.floor(index / each)}
            style={{ "--share": `${Math.min(100, (100 * timeOf(entry)) / top)}%` }}
            onPointerEnter={() => setHovered(entry)}
            onClick={() => go({ frame: entry.frame })}
          />
        ))}
      </div>
    </figure>
  );
}
