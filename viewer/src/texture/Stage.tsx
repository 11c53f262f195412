/** A picture that can be zoomed and panned. */

import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSize } from "../core/hooks";

export interface Point {
  x: number;
  y: number;
}

/** The centre, as a fraction of the picture so that it holds across mip levels and targets. */
export interface Camera extends Point {
  zoom: number;
}

interface Props {
  /** The first gives the size. The others lie over it. */
  layers: (ImageBitmap | undefined)[];
  /** Null fits the picture. Stages that share it move together. */
  camera: Signal<Camera | null>;
  label: string;
  flipsY?: boolean;
  marked?: Point;
  isBusy?: boolean;
  onHover?: (pixel: Point | null) => void;
  onPick?: (pixel: Point) => void;
  children?: ComponentChildren;
}

const MARGIN = 10;
const GRID_ZOOM = 16;
/** A press that moves further is a drag. */
const CLICK_DISTANCE = 4;

export function Stage(props: Props): JSX.Element {
  const { layers, camera, flipsY = false, marked } = props;
  const [frame, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const drag = useRef<{ from: Point; view: Camera; hasMoved: boolean } | null>(null);
  const room = useSize(frame);
  const { width, height } = layers[0] ?? { width: 1, height: 1 };
  const fitted = Math.max(0.01, Math.min((room.width - 2 * MARGIN) / width, (room.height - 2 * MARGIN) / height));
  const view = camera.value ?? { x: 0.5, y: 0.5, zoom: fitted };
  const { zoom } = view;
  const left = Math.round(room.width / 2 - view.x * width * zoom);
  const top = Math.round(room.height / 2 - view.y * height * zoom);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    [context.canvas.width, context.canvas.height] = [room.width * devicePixelRatio, room.height * devicePixelRatio];
    if (!layers[0]) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(left, flipsY ? top + height * zoom : top);
    context.scale(1, flipsY ? -1 : 1);
    context.fillStyle = checkers(context);
    context.fillRect(0, 0, width * zoom, height * zoom);
    context.imageSmoothingEnabled = zoom < 2 && zoom !== 1;
    context.imageSmoothingQuality = "high";
    for (const layer of layers) if (layer) context.drawImage(layer, 0, 0, width * zoom, height * zoom);
    if (zoom >= GRID_ZOOM) drawGrid(context, width, height, zoom);
    if (marked) drawMark(context, marked, zoom);
  }, [...layers, room, zoom, left, top, flipsY, marked?.x, marked?.y]);

  const pixelAt = (event: MouseEvent): Point | null => {
    const [x, y] = [Math.floor((event.offsetX - left) / zoom), Math.floor((event.offsetY - top) / zoom)];
    return layers[0] && x >= 0 && y >= 0 && x < width && y < height ? { x, y: flipsY ? height - 1 - y : y } : null;
  };
  const zoomAt = (event: WheelEvent): void => {
    event.preventDefault();
    const next = Math.max(Math.min(fitted, 1) / 4, Math.min(Math.max(128, fitted), zoom * 2 ** (-event.deltaY / 300)));
    const shift = 1 / zoom - 1 / next;
    const [x, y] = [event.offsetX - room.width / 2, event.offsetY - room.height / 2];
    camera.value = { zoom: next, x: view.x + (x * shift) / width, y: view.y + (y * shift) / height };
  };
  const move = (event: PointerEvent): void => {
    if (!drag.current) return props.onHover?.(pixelAt(event));
    const { from, view: start } = drag.current;
    const [x, y] = [event.clientX - from.x, event.clientY - from.y];
    drag.current.hasMoved ||= Math.hypot(x, y) > CLICK_DISTANCE;
    if (drag.current.hasMoved) camera.value = { zoom, x: start.x - x / zoom / width, y: start.y - y / zoom / height };
  };
  const release = (event: PointerEvent): void => {
    const pixel = drag.current?.hasMoved === false && pixelAt(event);
    drag.current = null;
    if (pixel) props.onPick?.(pixel);
  };
  return (
    <div class="stage" ref={frame} aria-busy={props.isBusy}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={props.label}
        onWheel={zoomAt}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          drag.current = { from: { x: event.clientX, y: event.clientY }, view, hasMoved: false };
        }}
        onPointerMove={move}
        onPointerUp={release}
        onPointerLeave={() => props.onHover?.(null)}
        onContextMenu={(event) => event.preventDefault()}
      />
      {layers[0] && (
        <span class="segments zoom">
          <button aria-pressed={!camera.value} title="Fit the picture" onClick={() => (camera.value = null)}>
            Fit
          </button>
          <button title="Show it at 100%" onClick={() => (camera.value = { ...view, zoom: 1 })}>
            {Math.round(zoom * 100)}%
          </button>
        </span>
      )}
      {props.children}
    </div>
  );
}

function checkers(context: CanvasRenderingContext2D): CanvasPattern | string {
  const tile = new OffscreenCanvas(16, 16).getContext("2d");
  if (!tile) return "#888";
  tile.fillStyle = "#777";
  tile.fillRect(0, 0, 16, 16);
  tile.fillStyle = "#999";
  tile.fillRect(0, 0, 8, 8);
  tile.fillRect(8, 8, 8, 8);
  return context.createPattern(tile.canvas, "repeat") ?? "#888";
}

function drawGrid(context: CanvasRenderingContext2D, width: number, height: number, zoom: number): void {
  context.fillStyle = "#8884";
  for (let x = 1; x < width; x++) context.fillRect(x * zoom, 0, 1, height * zoom);
  for (let y = 1; y < height; y++) context.fillRect(0, y * zoom, width * zoom, 1);
}

function drawMark(context: CanvasRenderingContext2D, pixel: Point, zoom: number): void {
  const [x, y, reach] = [(pixel.x + 0.5) * zoom, (pixel.y + 0.5) * zoom, Math.max(zoom / 2, 2) + 1];
  const path = new Path2D(
    `M${x - reach},${y}h-7M${x + reach},${y}h7M${x},${y - reach}v-7M${x},${y + reach}v7` +
      `M${x - reach},${y - reach}h${2 * reach}v${2 * reach}h${-2 * reach}z`,
  );
  for (const [colour, lineWidth] of [["#000", 3.5] as const, ["#fff", 1.5] as const]) {
    [context.strokeStyle, context.lineWidth] = [colour, lineWidth];
    context.stroke(path);
  }
}
