/** How one pixel came to be. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { brief, counted, words } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery } from "../core/hooks";
import type { Result } from "../core/queries";
import { type Changes, go, integer, text } from "../core/route";
import { runsShaders } from "../events/tree";
import { Await, Empty, Notes } from "../widgets/Await";
import { IconButton, Segments } from "../widgets/controls";
import { EventLink, Link, ResourceLink } from "../widgets/links";
import type { Point } from "./Stage";
import { Channels, type Slice } from "./Texel";

export type PickedPixel = Point & Slice;

type Modification = Result<"pixel_history">["modifications"][number];

const tab = signal<"history" | "trace">("history");
/** More would slow the page, as a thousand particles over one pixel do. */
const MAX_ENTRIES = 300;

/** It stays with the image and the event at which it was picked, while the user visits the draws in its history. */
export function pickedPixel(): PickedPixel | undefined {
  const [x, y] = [integer("x"), integer("y")];
  if (x === undefined || y === undefined) return undefined;
  const [resource_id, event_id] = [integer("pixel_image"), integer("pixel_event")];
  const isShown = integer("image") === undefined || integer("image") === resource_id;
  const part = isShown && { sample: integer("sample"), aspect: text("aspect") as Slice["aspect"] };
  return { x, y, resource_id, event_id, mip: integer("pixel_mip"), layer: integer("pixel_layer"), ...part };
}

const rgba = (value: Partial<Record<"r" | "g" | "b" | "a", unknown>>): unknown[] => [
  value.r,
  value.g,
  value.b,
  value.a,
];

export function PixelPanel({ pixel }: { pixel: PickedPixel }): JSX.Element {
  const tabs = [["history", "History"] as const, ["trace", "Trace"] as const];
  return (
    <>
      <div class="toolbar">
        <b class="grows">
          Pixel {pixel.x}, {pixel.y}
        </b>
        <Segments label="About the pixel" value={tab.value} options={tabs} onChange={(it) => (tab.value = it)} />
        <IconButton icon="close" label="Close (Esc)" onClick={() => go({ x: null })} />
      </div>
      <div class="scrolls">
        <Await pending={useQuery("pick_pixel", pixel, { priority: 0.5 })}>
          {(value) => (
            <div class="pixel-value">
              <span class="faint">
                <ResourceLink id={value.resource_id} /> after event{" "}
                <Link to={{ event: value.event_id }}>{value.event_id}</Link>
              </span>
              <output aria-label="Value">
                <Channels values={rgba(value.rgba)} format={value.format} />
              </output>
            </div>
          )}
        </Await>
        {tab.value === "history" ? <History pixel={pixel} /> : <Trace pixel={pixel} />}
      </div>
    </>
  );
}

function History({ pixel }: { pixel: PickedPixel }): JSX.Element {
  const { objects } = useFrame();
  return (
    <Await pending={useQuery("pixel_history", pixel)} doing="Finding what wrote the pixel">
      {({ modifications, resource_id: image, notes }) => (
        <>
          {modifications.length === 0 && <Empty>Nothing in this frame has written to the pixel by then.</Empty>}
          {modifications.length > MAX_ENTRIES && (
            <Notes notes={[`The last ${MAX_ENTRIES} of ${counted(modifications.length, "entry", "entries")}.`]} />
          )}
          <ol class="history" aria-label="History">
            {modifications.slice(-MAX_ENTRIES).map((it) => (
              <Entry modification={it} format={objects.textures.get(image)?.format ?? ""} />
            ))}
          </ol>
          <Notes notes={notes} />
        </>
      )}
    </Await>
  );
}

function Entry({ modification, format }: { modification: Modification; format: string }): JSX.Element {
  const { tree, objects, event } = useFrame();
  const {
    event_id: id,
    kind,
    passed,
    primitive_id: primitive,
    shader_output: output,
    post_value: after,
  } = modification;
  const debug: Changes = {
    event: id,
    view: "shader",
    stage: "fragment",
    debug: "pixel",
    fragment: modification.fragment_index,
  };
  const rays: Changes = { event: id, view: "rays", ray_x: integer("x"), ray_y: integer("y"), structure: null };
  const above = tree.parentOf(tree.nodeOf(id));
  const values = (title: string, value: Modification["shader_output"]): JSX.Element | false =>
    !!value &&
    (value.r ?? value.depth ?? value.stencil) != null && (
      <div class="history-values">
        <span class="faint">{title}</span>
        {value.r != null && <Channels values={rgba(value)} format={format} text={brief} />}
        {(value.depth ?? value.stencil) != null && (
          <span>
            {[value.depth != null && `depth ${brief(value.depth)}`, value.stencil != null && `stencil ${value.stencil}`]
              .filter(Boolean)
              .join(", ")}
          </span>
        )}
      </div>
    );
  return (
    <li class={passed ? "passed" : "failed"} aria-current={id === event} onClick={() => go({ event: id })}>
      <div class="group">
        <span class="grows">
          <EventLink event={id} />{" "}
          {modification.sub_draw != null && (
            <Link to={{ event: id, view: "pipeline", sub_draw: modification.sub_draw }}>
              sub-draw {modification.sub_draw}
            </Link>
          )}
        </span>
        {objects.hasStructures && runsShaders(tree.kindAt(id)) && (
          <Link class="button" to={rays} title="The rays of the invocation that has this pixel's x and y">
            Rays
          </Link>
        )}
        {kind === "draw" && (
          <Link class="button" to={debug} title="Step through this fragment's shader">
            Debug
          </Link>
        )}
      </div>
      <div class="faint history-place">
        {above >= 0 && <span title={tree.pathOf(above)}>{tree.nameOf(above)}</span>}
        <span>
          {above >= 0 && (kind !== "draw" || primitive != null) && "· "}
          {kind !== "draw" ? words(kind) : primitive != null && `primitive ${primitive}`}
        </span>
      </div>
      {!passed && <b>{modification.failure_reasons.map(words).join(", ")}</b>}
      {values("Shader", output)}
      {passed && values("After", after)}
    </li>
  );
}

function Trace({ pixel }: { pixel: PickedPixel }): JSX.Element {
  const { objects, tree, event } = useFrame();
  return (
    <Await pending={useQuery("trace_pixel", pixel)} doing="Following the pixel back through the passes">
      {({ hops, notes }) => (
        <>
          {hops.length === 0 && <Empty>Nothing in this frame has written to the pixel by then.</Empty>}
          <ol class="history" aria-label="Trace">
            {hops.slice(0, MAX_ENTRIES).map(({ depth, event_id: id, resource_id: image, x, y, value, ...hop }) => {
              const there: Changes = { image, x, y, pixel_image: image, pixel_event: id };
              return (
                <li
                  class={hop.is_scene_draw ? "passed" : undefined}
                  aria-current={id === event}
                  style={{ marginLeft: `${Math.min(depth, 8) * 8}px` }}
                  onClick={() => go({ event: id })}
                >
                  <EventLink event={id} />
                  <div class="faint">
                    {tree.nameOf(tree.parentOf(tree.nodeOf(id)))} →{" "}
                    <Link to={{ event: id, ...there }} title="Pick this pixel">
                      {hop.resource_name} at {x}, {y}
                    </Link>
                  </div>
                  {value && (
                    <Channels values={rgba(value)} format={objects.textures.get(image)?.format ?? ""} text={brief} />
                  )}
                </li>
              );
            })}
          </ol>
          <Notes notes={notes} />
        </>
      )}
    </Await>
  );
}
