/** The captures that the server has open, and the frame that is shown. */

import { computed } from "@preact/signals";
import { request } from "./http";
import { integer } from "./route";

export interface OpenCapture {
  name: string;
  is_vma_recording: boolean;
  default_frame: number;
  info: {
    frames: number;
    program: string;
    device: string;
    title: string | null;
    damage: string | null;
    limitations: string[];
  };
}

interface Session {
  captures: [OpenCapture, ...OpenCapture[]];
  queries: Record<string, "never" | "sometimes" | "always">;
}

let opened: Session;

export async function openSession(): Promise<void> {
  opened = await request("session");
}

export const session = (): Session => opened;
export const captureIndex = computed(() => Math.min(integer("capture") ?? 0, opened.captures.length - 1));
/** Where one capture is open, the server has it a second time under index 1. */
export const captureAt = (index: number): OpenCapture => opened.captures[index] ?? opened.captures[0];
export const capture = computed(() => captureAt(captureIndex.value));
export const frame = computed(() => integer("frame") ?? capture.value.default_frame);
