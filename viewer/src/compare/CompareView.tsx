import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { bitmapOf } from "../core/arrays";
import { counted } from "../core/format";
import { useFrame } from "../core/frame";
import { fresh, type Pending, useKeys, useWork } from "../core/hooks";
import { ask, keyOf, Priority } from "../core/queries";
import { go, integer } from "../core/route";
import { experiments } from "../core/experiments";
import { captureAt, captureIndex, frame, session } from "../core/session";
import { useFrames } from "../frames/FramePicker";

import { type Picture, useFlip, usualLook } from "../texture/pictures";
import { type Camera, type Point, Stage } from "../texture/Stage";
import { HoveredTexel } from "../texture/Texel";
import { Await, Empty, Notes, Problem } from "../widgets/Await";
import { IconButton, Whole } from "../widgets/controls";

import { differenceOf, type Side, twinOf, useDiff } from "./diff";
import { Entry, FirstOutput } from "./Differences";

const camera = signal<Camera | null>(null);

/** The frame that is shown, beside a frame of the other capture. With one capture, the other is its unedited twin. */
export function CompareView(): JSX.Element {
  const other = 1 - captureIndex.value;
  const numbers = useFrames(other).map((it) => it.frame);
  const same = numbers.find((it) => it === frame.value) ?? captureAt(other).default_frame;
  const previous = numbers.findLast((it) => it < frame.value) ?? numbers[1] ?? same;
  const number =
    integer("other_frame") ?? (session().captures.length > 1 || experiments.value.length ? same : previous);
  if (!numbers.length) return <Empty>Loading…</Empty>;
  const choose = (wanted: number): void =>
    go({ other_frame: numbers.find((it) => it >= wanted) ?? numbers.at(-1), other_event: null });
  const sides: [Side, Side] = [
    { capture: captureIndex.value, frame: frame.value },
    { capture: other, frame: number },
  ];
  return <Comparison key={number} sides={sides} onFrame={choose} />;
}

/** An event's default target. Depth keeps the range 0 to 1, which both sides must share. */
function useTarget(side: Side, event: number | undefined): Pending<Picture> {
  return useWork(event ? keyOf("get_texture_image", event, side) : null, async (signal) => {
    const state = await ask("get_pipeline_state", { event_id: event }, side, signal);
    const { gamma } = usualLook(state.output_targets[0]?.format);
    const image = await ask(
      "get_texture_image",
      { event_id: event, gamma },
      { ...side, priority: Priority.picture },
      signal,
    );
    return { ...image, bitmap: await bitmapOf(image.png) };
  });
}

function Comparison({ sides, onFrame }: { sides: [Side, Side]; onFrame: (frame: number) => void }): JSX.Element {
  const { event } = useFrame();
  const hovered = useSignal<Point | null>(null);
  const [structure, replayed] = [useDiff(sides, false), useDiff(sides, true)];
  const twin = integer("other_event") ?? (structure.data && twinOf(structure.data, event));
  const pictures = [useTarget(sides[0], event), useTarget(sides[1], twin)];
  const [first, second] = pictures.map(fresh);
  const key = first && second ? keyOf("get_texture_image", [first.event_id, second.event_id], sides[0]) : null;
  const difference = useWork(key, async () => first && second && differenceOf(first.bitmap, second.bitmap));
  const flipsY = useFlip(pictures[0]?.data?.resource_id);
  const shared = { camera, flipsY: flipsY.value, onHover: (pixel: Point | null) => (hovered.value = pixel) };
  const nameOf = (side: Side): string =>
    `${captureAt(side.capture).name}, frame ${side.frame}${side === sides[0] && experiments.value.length ? ", edited" : ""}`;
  useKeys({ f: () => (camera.value = null) });
  return (
    <>
      <div class="toolbar">
        <Whole
          label={`Compare with ${captureAt(sides[1].capture).name}, frame`}
          value={sides[1].frame}
          onChange={onFrame}
        />
        <span class="grows" />
        <IconButton icon="flip" label="Flip" pressed={flipsY.value} onClick={() => (flipsY.value = !flipsY.value)} />
      </div>
      <div class="compare">
        {sides.map((side, index) => {
          const { data: picture, error, isLoading } = pictures[index] ?? {};
          return (
            <Stage label={nameOf(side)} layers={[picture?.bitmap]} isBusy={isLoading} {...shared}>
              <span class="caption">
                {nameOf(side)}
                <span class="faint">{picture && `event ${picture.event_id}, ${picture.name}`}</span>
              </span>
              {error !== undefined && <Problem error={error} />}
              {picture && (
                <span class="caption legend">
                  <HoveredTexel
                    hovered={hovered}
                    slice={{ event_id: picture.event_id }}
                    size={picture.size}
                    {...side}
                  />
                </span>
              )}
            </Stage>
          );
        })}
        <Stage label="Difference" layers={[difference.data?.[0]]} isBusy={difference.isLoading} {...shared}>
          <span class="caption" title="The pictures are compared as they are shown, with eight bits a channel.">
            {difference.data
              ? `${counted(difference.data[1], "pixel differs", "pixels differ")} as shown`
              : "Difference"}
          </span>
          {difference.error !== undefined && <Problem error={difference.error} />}
        </Stage>
        <div class="scrolls panel" aria-label="Differences" role="region">
          <Notes
            notes={
              experiments.value.length ? ["These findings are about the captures as they are, without the edits."] : []
            }
          />
          <Await pending={replayed} doing="Finding the first result that differs">
            {(diff) => <FirstOutput diff={diff} />}
          </Await>
          <Await pending={structure} doing="Aligning the frames">
            {(diff) => (
              <>
                {diff.differences.length === 0 && <Empty>The calls, state, shaders and data are the same.</Empty>}
                <ol class="history">
                  {diff.differences.map((it) => (
                    <Entry
                      diff={diff}
                      difference={it}
                      isCurrent={it.before ? it.before.event_id === event : it.after?.event_id === twin}
                    />
                  ))}
                </ol>
                <Notes notes={diff.is_truncated ? ["There are more differences than these."] : []} />
              </>
            )}
          </Await>
        </div>
      </div>
    </>
  );
}
