import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { milliseconds } from "../core/format";
import { useSize } from "../core/hooks";
import { messageOf, request } from "../core/http";
import { preference } from "../core/preferences";
import { gpuLane } from "../core/queries";
import { go } from "../core/route";
import { capture, captureIndex, frame } from "../core/session";
import { type FrameEntry, useFrames } from "./FramePicker";
import { FrameTimes } from "./FrameTimes";

export const showsFilm = preference("film", true);

export const hasFilm = (): boolean => !capture.value.is_vma_recording && capture.value.info.frames > 1;

const CELL_WIDTH = 88;
/** The pictures wait this long for the scrolling to end, and for the views to have their turn at the GPU. */
const PAUSE_MILLISECONDS = 250;

/** By frame: a JPEG in base64, or null if the frame has no picture. */
type Pictures = Record<number, string | null>;

function usePictures(shown: FrameEntry[]): { pictures: Pictures; failure?: string } {
  const [state, setState] = useState<{ pictures: Pictures; failure?: string; isAsking?: boolean }>({ pictures: {} });
  const missing = shown.filter((it) => !(it.frame in state.pictures));
  const [first, last, isGpuBusy] = [missing[0]?.frame, missing.at(-1)?.frame, gpuLane.running.value > 0];
  useEffect(() => {
    if (first === undefined || isGpuBusy || state.isAsking || state.failure) return;
    const fetch = (): void => {
      setState({ ...state, isAsking: true });
      request<Pictures>(`thumbnails?capture=${captureIndex.value}`, { first, last }).then(
        (more) => setState({ pictures: { ...state.pictures, ...more } }),
        (error: unknown) => setState({ ...state, failure: messageOf(error) }),
      );
    };
    const timer = setTimeout(fetch, PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [first, last, isGpuBusy, state]);
  return state;
}

export function FilmStrip(): JSX.Element {
  const frames = useFrames();
  const strip = useRef<HTMLDivElement>(null);
  const { width } = useSize(strip);
  const [scrolled, setScrolled] = useState(0);
  const first = Math.floor(scrolled / CELL_WIDTH);
  const shown = frames.slice(first, first + Math.ceil(width / CELL_WIDTH) + 1);
  const { pictures, failure } = usePictures(shown);
  const left = frames.findIndex((it) => it.frame === frame.value) * CELL_WIDTH;
  useLayoutEffect(() => {
    if (strip.current && (left < scrolled || left + CELL_WIDTH > scrolled + width)) {
      strip.current.scrollLeft = left - (width - CELL_WIDTH) / 2;
    }
  }, [left, width]);
  return (
    <div class="film">
      <div
        class="film-frames"
        ref={strip}
        onScroll={(event) => setScrolled(event.currentTarget.scrollLeft)}
        onWheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}
      >
        <div style={{ width: `${frames.length * CELL_WIDTH}px`, paddingLeft: `${first * CELL_WIDTH}px` }}>
          {shown.map(({ frame: number, milliseconds: time }) => (
            <button
              key={number}
              aria-label={`Frame ${number}`}
              aria-current={number === frame.value}
              title={[`Frame ${number}`, time != null && milliseconds(time), !pictures[number] && failure]
                .filter(Boolean)
                .join(" · ")}
              onClick={() => go({ frame: number })}
            >
              {pictures[number] && <img alt="" src={`data:image/jpeg;base64,${pictures[number]}`} />}
              <span>{number}</span>
            </button>
          ))}
        </div>
      </div>
      <FrameTimes frames={frames} />
    </div>
  );
}
