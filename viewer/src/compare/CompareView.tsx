import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { counted } from "../core/format";
import { useFrame } from "../core/frame";
import { fresh, type Pending, useKeys, useWork } from "../core/hooks";
import { ask, keyOf, Priority } from "../core/queries";
import { go, integer } from "../core/route";
import { captureIndex, frame, session } from "../core/session";
import { useFrames } from "../frames/FramePicker";
import { bitmapOf } from "../core/arrays";
import { flipsY, type Picture, usualLook } from "../texture/pictures";
import { type Camera, type Point, Stage } from "../texture/Stage";
import { HoveredTexel } from "../texture/Texel";
import { Await, Empty, Notes, Problem } from "../widgets/Await";
import { IconButton, Whole } from "../widgets/controls";
import { Link } from "../widgets/links";
import { type Diff, type Difference, differenceOf, eventBefore, type Side, twinOf, useDiff } from "./diff";

const camera = signal<Camera | null>(null);

/** The frame that is shown, beside a frame of the other capture or, with one capture, another of its own. */
export function CompareView(): JSX.Element {
  const { captures } = session();
  const other = captures.length > 1 ? 1 - captureIndex.value : captureIndex.value;
  const numbers = useFrames(other).map((it) => it.frame);
  const same = numbers.find((it) => it === frame.value) ?? captures[other]?.default_frame;
  const usual = captures.length > 1 ? same : (numbers.findLast((it) => it < frame.value) ?? numbers[1]);
  const number = integer("other_frame") ?? usual;
  if (!numbers.length) return <Empty>Loading…</Empty>;
  if (number === undefined) {
    return (
      <Empty>
        This capture has one frame. To compare it with another, run <code>vkreel view A B</code>.
      </Empty>
    );
  }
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
  const shared = { camera, flipsY: flipsY.value, onHover: (pixel: Point | null) => (hovered.value = pixel) };
  const nameOf = (side: Side): string => `${session().captures[side.capture]?.name}, frame ${side.frame}`;
  useKeys({ f: () => (camera.value = null) });
  return (
    <>
      <div class="toolbar">
        <Whole
          label={`Compare with ${session().captures[sides[1].capture]?.name}, frame`}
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

function FirstOutput({ diff: { first_output: first, limitations } }: { diff: Diff }): JSX.Element {
  return (
    <div class="pixel-value">
      {first ? (
        <span>
          The first result that differs is <b>{first.resource_name}</b> after{" "}
          <Link to={{ event: first.before.event_id, other_event: first.after.event_id }}>
            event {first.before.event_id}, {first.name}
          </Link>
          {first.inputs_equal ? ", although its inputs are equal." : "."}
        </span>
      ) : (
        "No result differs."
      )}
      <Notes notes={limitations} />
    </div>
  );
}

function Entry({
  diff,
  difference,
  isCurrent,
}: {
  diff: Diff;
  difference: Difference;
  isCurrent: boolean;
}): JSX.Element {
  const { kind, change, before, after, name, pass, summary, patch, event_count: count } = difference;
  const place = { event: before?.event_id ?? eventBefore(diff, after?.event_id ?? 0), other_event: after?.event_id };
  return (
    <li aria-current={isCurrent} onClick={() => go(place)}>
      <div class="group">
        <span class="badge">{change === "changed" ? kind : change}</span>
        <Link to={place}>
          <span class="event-id">{(before ?? after)?.event_id}</span> {name}
        </Link>
        <span class="faint grows">{[pass, count > 1 && `and ${count - 1} more`].filter(Boolean).join(" · ")}</span>
      </div>
      <p>{summary}</p>
      {patch && (
        <pre>
          {patch.split("\n").map((line) => (
            <div class={{ "+": "added", "-": "removed" }[line.charAt(0)]}>{line}</div>
          ))}
        </pre>
      )}
    </li>
  );
}
