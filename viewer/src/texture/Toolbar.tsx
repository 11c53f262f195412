import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { TextureEntry } from "../../generated/catalogue";
import { brief, sizeText } from "../core/format";
import { useKeys } from "../core/hooks";
import { go, text } from "../core/route";
import { Choice, IconButton, Segments, Whole } from "../widgets/controls";
import { OVERLAYS } from "./overlays";
import { type Picture, useFlip } from "./pictures";
import type { Slice } from "./Texel";

export interface Look {
  range?: [number, number];
  auto_range: boolean;
  gamma: boolean;
}

export const channels = signal("rgb");
export const showsHistogram: Signal<boolean> = signal(false);

const CHANNELS = ["rgb", "rgba", "r", "g", "b", "a"].map((letters) => [letters, letters.toUpperCase()] as const);
const FACES = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];

interface Props {
  texture: TextureEntry | undefined;
  picture: Picture | undefined;
  slice: Slice;
  look: Look;
  onLook: (look: Look) => void;
}

export function Toolbar({ texture, picture, slice, look, onLook }: Props): JSX.Element {
  const overlay = text("overlay");
  const flipsY = useFlip(picture?.resource_id);
  const solo = (letter: string) => () => (channels.value = channels.value === letter ? "rgb" : letter);
  const nextOverlay = OVERLAYS[(OVERLAYS.findIndex(([name]) => name === overlay) + 1) % OVERLAYS.length]?.[0];
  useKeys({ r: solo("r"), g: solo("g"), b: solo("b"), a: solo("a"), o: () => go({ overlay: nextOverlay }) });

  const isInteger = slice.aspect === "stencil" || /^[^D]*INT(_PACK\d+)?$/.test(texture?.format ?? "");
  const [black = 0, white = isInteger ? 255 : 1] = look.range ?? picture?.range?.map(Number) ?? [];
  const end = (label: string, value: number, range: (typed: number) => [number, number]): JSX.Element => (
    <input
      type="number"
      step="any"
      aria-label={label}
      title={label}
      key={`${label} ${value}`}
      defaultValue={brief(value)}
      onChange={({ currentTarget: { valueAsNumber: typed } }) =>
        isFinite(typed) && onLook({ ...look, auto_range: false, range: range(typed) })
      }
    />
  );
  return (
    <div class="toolbar">
      <Segments label="Channels" value={channels.value} options={CHANNELS} onChange={(it) => (channels.value = it)} />
      <span class="group">
        <span class="faint">Range</span>
        {end("Black", black, (typed) => [typed, white])}
        {end("White", white, (typed) => [black, typed])}
      </span>
      <span class="segments">
        <button
          aria-pressed={look.auto_range}
          title="Show the least value as black and the greatest as white"
          onClick={() => onLook({ ...look, range: undefined, auto_range: !look.auto_range })}
        >
          Auto
        </button>
        <button
          aria-pressed={look.gamma}
          title="Take the values as linear light, and apply the sRGB curve"
          onClick={() => onLook({ ...look, gamma: !look.gamma })}
        >
          Gamma
        </button>
        <button aria-pressed={showsHistogram.value} onClick={() => (showsHistogram.value = !showsHistogram.value)}>
          Histogram
        </button>
      </span>
      <Choice label="Overlay (O)" value={overlay} options={OVERLAYS} onChange={(overlay) => go({ overlay })} />
      {texture && <Part texture={texture} slice={slice} />}
      <span class="grows" />
      <span class="group">
        <IconButton icon="flip" label="Flip" pressed={flipsY.value} onClick={() => (flipsY.value = !flipsY.value)} />
        <IconButton icon="save" label="Save as PNG" disabled={!picture} onClick={() => picture && save(picture)} />
      </span>
    </div>
  );
}

function save({ name, event_id: event, png }: Picture): void {
  const [download, href] = [`${name}-event-${event}.png`, `data:image/png;base64,${png}`];
  Object.assign(document.createElement("a"), { download, href }).click();
}

function Part({ texture, slice }: { texture: TextureEntry; slice: Slice }): JSX.Element {
  const { width, height, depth, mips, samples, format } = texture;
  const [mip, layer] = [slice.mip ?? 0, slice.layer ?? 0];
  const layers = Math.max(texture.array_size, depth >> mip);
  const list = (length: number, name: (index: number) => string): [number | undefined, string][] =>
    Array.from({ length }, (_, index) => [index, name(index)]);
  const mipName = (at: number): string => `Mip ${at}: ${sizeText([width >> at || 1, height >> at || 1])}`;
  const faceName = (at: number): string => `${layers > 6 ? `Cube ${Math.floor(at / 6)}` : "Face"} ${FACES[at % 6]}`;
  const aspects = [["depth", "Depth"] as const, ["stencil", "Stencil"] as const];
  const planes = list(Number(/(\d)PLANE/.exec(format)?.[1] ?? 0), (at) => `Plane ${at}`);
  return (
    <>
      {mips > 1 && <Choice label="Mip" value={mip} options={list(mips, mipName)} onChange={(mip) => go({ mip })} />}
      {texture.is_cube && layers % 6 === 0 ? (
        <Choice label="Layer" value={layer} options={list(layers, faceName)} onChange={(layer) => go({ layer })} />
      ) : (
        layers > 1 && (
          <Whole
            label={depth > 1 ? "Slice" : "Layer"}
            value={layer}
            max={layers - 1}
            onChange={(it) => go({ layer: it })}
          />
        )
      )}
      {samples > 1 && (
        <Choice
          label="Sample"
          value={slice.sample ?? undefined}
          options={[[undefined, "Resolved"], ...list(samples, (at) => `Sample ${at}`)]}
          onChange={(sample) => go({ sample })}
        />
      )}
      {/D\d.*S8/.test(format) && (
        <Segments
          label="Aspect"
          value={slice.aspect ?? "depth"}
          options={aspects}
          onChange={(aspect) => go({ aspect })}
        />
      )}
      {planes.length > 0 && (
        <Segments
          label="Plane"
          value={Number(slice.aspect?.at(-1) ?? 0)}
          options={planes}
          onChange={(plane) => go({ aspect: `plane${plane}` })}
        />
      )}
    </>
  );
}
