/** What every view knows of the frame that is shown. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ResourceEntry, TextureEntry } from "../../generated/catalogue";
import type { Tree } from "../events/tree";
import { ask } from "./queries";
import { integer } from "./route";

export interface Objects {
  all: Map<number, ResourceEntry>;
  textures: Map<number, TextureEntry>;
  hasStructures: boolean;
}

export async function loadObjects(signal: AbortSignal): Promise<Objects> {
  const [{ resources }, { textures }] = await Promise.all([
    ask("list_resources", { all: true }, {}, signal),
    ask("list_textures", {}, {}, signal),
  ]);
  return {
    all: new Map(resources.map((it) => [it.resource_id, it])),
    textures: new Map(textures.map((it) => [it.resource_id, it])),
    hasStructures: resources.some((it) => it.type === "ACCELERATION_STRUCTURE_KHR"),
  };
}

export const FrameContext = createContext<{ tree: Tree; objects: Objects } | null>(null);

/** `event` is the selected one. */
export function useFrame(): { tree: Tree; objects: Objects; event: number } {
  const frame = useContext(FrameContext);
  if (!frame) throw new Error("no frame is open");
  return { ...frame, event: integer("event") ?? frame.tree.defaultEvent };
}
