import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { sizeText } from "../core/format";
import { useFrame } from "../core/frame";
import { fresh, useKeys } from "../core/hooks";
import { messageOf } from "../core/http";
import { preference } from "../core/preferences";
import { go, integer, text } from "../core/route";

import { Splitter } from "../widgets/controls";
import { Link } from "../widgets/links";
import { Histogram } from "./Histogram";
import { useOverlay } from "./overlays";
import { PictureProblem, Thumbnail, useFlip, usePicture, usualLook } from "./pictures";
import { pickedPixel, PixelPanel } from "./PixelPanel";
import { type Slot, type Slots, useSlots } from "./slots";
import { type Camera, type Point, Stage } from "./Stage";
import { HoveredTexel, type Slice } from "./Texel";
import { channels, type Look, showsHistogram, Toolbar } from "./Toolbar";

const camera = signal<Camera | null>(null);
/** By image: how the user has chosen to see it. */
const looks = signal<Record<number, Look>>({});
const panelWidth = preference("pixelWidth", innerWidth > 1500 ? 400 : 320);

export function TextureView(): JSX.Element {
  const { objects, event } = useFrame();
  const hovered = useSignal<Point | null>(null);
  const found = useSlots();
  const slots = found.data;
  const pinned = integer("image");
  const image = pinned ?? slots?.outputs[0]?.image;
  const slot = slots && [...slots.outputs, ...slots.inputs].find((it) => it.image === image);
  const slice: Slice = {
    resource_id: image,
    event_id: slots?.event ?? event,
    mip: integer("mip") ?? slot?.mip,
    layer: integer("layer") ?? slot?.layer,
    sample: integer("sample"),
    aspect: text("aspect") as Slice["aspect"],
  };
  const texture = objects.textures.get(image ?? 0);
  const look: Look = looks.value[image ?? 0] ?? usualLook(texture?.format);
  const setLook = (look: Look): void => void (looks.value = { ...looks.value, [image ?? 0]: look });
  const letters = channels.value === "rgb" ? usualLook(texture?.format).channels : channels.value;
  const appearance = { ...look, channels: letters, highlight_invalid: text("overlay") === "invalid" };
  const loading = usePicture(slots || found.error ? { ...slice, ...appearance } : null);
  const picture = loading.data;
  const flipsY = useFlip(picture?.resource_id);
  const isTarget = text("overlay") === "invalid" || slots?.outputs.some((it) => it.image === image);
  const overlay = useOverlay(isTarget ? text("overlay") : undefined, image);
  const legend = overlay.error ? [[null, messageOf(overlay.error)] as const] : fresh(overlay)?.legend;
  const picked = pickedPixel();
  useKeys({ f: () => (camera.value = null), Escape: () => go({ x: null }) });

  const pick = (pixel: Point): void => {
    const part = { pixel_mip: slice.mip || null, pixel_layer: slice.layer || null };
    go({ ...pixel, ...part, pixel_event: picture?.event_id, pixel_image: picture?.resource_id });
  };
  return (
    <>
      <Toolbar {...{ texture, picture, slice, look }} onLook={setLook} />
      <div class="panes">
        <div class="pane">
          <Stage
            label="Picture"
            layers={[picture?.bitmap, fresh(overlay)?.bitmap]}
            camera={camera}
            flipsY={flipsY.value}
            marked={picked?.resource_id === picture?.resource_id ? picked : undefined}
            isBusy={loading.isLoading || found.isLoading}
            onHover={(pixel) => (hovered.value = pixel)}
            onPick={pick}
          >
            {loading.error !== undefined && <PictureProblem pending={loading} isDefault={image === undefined} />}
            {legend && (
              <span class="caption legend">
                {legend.map(([colour, meaning]) => (
                  <span class="group">
                    {colour && <span class="swatch" style={{ background: colour }} />}
                    {meaning}
                  </span>
                ))}
              </span>
            )}
          </Stage>
          {showsHistogram.value && slots && (
            <Histogram slice={slice} onRange={(range) => setLook({ ...look, range, auto_range: false })} />
          )}
          <footer class="statusbar">
            {picture && (
              <span class="group">
                <Link to={{ view: "resources", object: picture.resource_id }} title="Its uses and how it was made">
                  {picture.name}
                </Link>
                {pinned !== undefined && (
                  <button
                    class="chip"
                    title="It stays as you move among the events"
                    onClick={() => go({ image: null })}
                  >
                    Unpin
                  </button>
                )}
              </span>
            )}
            <span class="grows">{picture && `${sizeText(picture.size)} ${picture.format}`}</span>
            {picture && (
              <HoveredTexel
                hovered={hovered}
                slice={slice}
                size={picture.size}
                hint={picked ? "" : "Click a pixel for its history"}
              />
            )}
          </footer>
          {slots && <SlotStrip slots={slots} shown={image} />}
        </div>
        {picked && <Splitter width={panelWidth} direction={-1} />}
        {picked && (
          <aside class="pane panel" aria-label="Pixel" style={{ flex: `0 0 ${panelWidth.value}px` }}>
            <PixelPanel pixel={picked} />
          </aside>
        )}
      </div>
    </>
  );
}

function SlotStrip({ slots, shown }: { slots: Slots; shown: number | undefined }): JSX.Element {
  const { objects } = useFrame();
  const group = (title: string, list: Slot[]): JSX.Element | false =>
    list.length > 0 && (
      <div class="slot-group" role="group" aria-label={title}>
        <h2>{title}</h2>
        {list.map((slot) => (
          <button
            key={slot.image}
            class="slot"
            aria-current={slot.image === shown}
            title={`${slot.role}: ${objects.textures.get(slot.image)?.name}`}
            onClick={() => go({ image: slot === slots.outputs[0] ? null : slot.image })}
          >
            <Thumbnail image={slot.image} event={slots.event} />
            <span>{objects.textures.get(slot.image)?.name}</span>
            <span class="faint">{slot.role}</span>
          </button>
        ))}
      </div>
    );
  return (
    <div class="slots">
      {group("Outputs", slots.outputs)}
      {group("Inputs", slots.inputs)}
      {slots.outputs.length + slots.inputs.length === 0 && <p class="empty">This event reads and writes no image.</p>}
    </div>
  );
}
