/** The differences between two frames. */

import { type Pending, useWork } from "../core/hooks";
import { request } from "../core/http";
import { diffLane, enqueue } from "../core/queries";

export interface Side {
  capture: number;
  frame: number;
}

interface Place {
  event_id: number;
}

export interface Difference {
  kind: string;
  change: string;
  before: Place | null;
  after: Place | null;
  name: string;
  pass: string | null;
  field: string;
  summary: string;
  before_value: unknown;
  after_value: unknown;
  patch: string | null;
  event_count: number;
}

/** The parts of `vkreel diff --json` that the page shows. */
export interface Diff {
  differences: Difference[];
  is_truncated: boolean;
  first_output: { before: Place; after: Place; name: string; resource_name: string; inputs_equal: boolean } | null;
  alignment?: [number | null, number | null][];
  limitations: string[];
}

const answers = new Map<string, Promise<Diff>>();

/** With `outputs`, both frames are also replayed to find the first event whose result differs. */
export function useDiff(sides: [Side, Side] | null, outputs: boolean): Pending<Diff> {
  const body = { sides, outputs };
  const key = JSON.stringify(body);
  return useWork(sides && key, (signal) => {
    const send = (): Promise<Diff> => {
      const answer = request<Diff>("diff", body);
      answers.set(key, answer);
      answer.catch(() => answers.delete(key));
      return answer;
    };
    return answers.get(key) ?? enqueue(diffLane, Number(outputs), () => !signal.aborted, send);
  });
}

/** The second side's event that goes with one of the first's: its twin, or else the last that comes before it. */
export function twinOf(diff: Diff, event: number): number | undefined {
  const steps = diff.alignment ?? [];
  const end = steps.findLastIndex(([first]) => first !== null && first <= event);
  return (
    steps.findLast(([, second], at) => at <= end && second !== null)?.[1] ?? steps.find((it) => it[1])?.[1] ?? undefined
  );
}

/** The first side's last event before one that only the second has. */
export function eventBefore(diff: Diff, added: number): number | undefined {
  const steps = diff.alignment ?? [];
  const end = steps.findIndex(([, second]) => second === added);
  return steps.findLast(([first], at) => at <= end && first !== null)?.[0] ?? undefined;
}

/** Marks the pixels that differ, brighter for more, over a dim copy of the first picture. */
export async function differenceOf(first: ImageBitmap, second: ImageBitmap): Promise<[ImageBitmap, number]> {
  const { width, height } = first;
  if (width !== second.width || height !== second.height) throw new Error("The pictures are of different sizes.");
  const [a, b] = [first, second].map((bitmap) => {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context?.drawImage(bitmap, 0, 0);
    return context?.getImageData(0, 0, width, height).data;
  });
  const [image, gaps] = [new ImageData(width, height), new Uint8Array(width * height)];
  const gap = (at: number): number => Math.abs((a?.[at] ?? 0) - (b?.[at] ?? 0));
  gaps.forEach((_, at) => (gaps[at] = Math.max(gap(4 * at), gap(4 * at + 1), gap(4 * at + 2))));
  const most = gaps.reduce((most, it) => Math.max(most, it), 1);
  gaps.forEach((gap, at) => {
    const [share, dim] = [Math.sqrt(gap / most), (a?.[4 * at + 1] ?? 0) / 5];
    image.data.set(gap ? [120 + 135 * share, 20 + 220 * share, 200 - 160 * share, 255] : [dim, dim, dim, 255], 4 * at);
  });
  return [await createImageBitmap(image), gaps.reduce((count, it) => count + Math.sign(it), 0)];
}
