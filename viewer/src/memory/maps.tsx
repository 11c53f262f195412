/** What is in memory at one moment: by size, and by place. */

import { hierarchy, treemap } from "d3-hierarchy";
import type { JSX } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import type { MemoryBlock, PlacedResource } from "../../generated/catalogue";
import { bytes, counted, seriesColour, words } from "../core/format";
import { FrameContext } from "../core/frame";
import { useSize } from "../core/hooks";
import { go } from "../core/route";

const TREE_HEIGHT = 260;
const HEADING_HEIGHT = 18;
/** Smaller resources of a class are drawn as one. */
const MAX_TILES = 150;
const FIRST_BLOCKS = 40;

export const nameOf = (it: { name?: string | null; kind: string; id: number }): string =>
  it.name ?? `${words(it.kind)} ${it.id}`;
const sum = (items: { bytes: number }[]): number => items.reduce((total, it) => total + it.bytes, 0);
const describe = (it: PlacedResource): string =>
  `${nameOf(it)}\n${it.description}\n${bytes(it.bytes)} at offset ${it.offset}${it.used === "never" ? "\nNever used" : ""}`;

/** The classes of resource, the largest first. A class's place here gives its colour. */
export function classesOf(blocks: MemoryBlock[]): [name: string, resources: PlacedResource[]][] {
  const classes = new Map<string, PlacedResource[]>();
  for (const resource of blocks.flatMap((block) => block.resources)) {
    if (!classes.get(resource.class)?.push(resource)) classes.set(resource.class, [resource]);
  }
  return [...classes].sort((a, b) => sum(b[1]) - sum(a[1]));
}

/** Opens a resource if the frame that is shown has it. */
function useOpener(): (resource: PlacedResource | undefined) => void {
  const objects = useContext(FrameContext)?.objects;
  return (resource) => resource && objects?.all.has(resource.id) && go({ view: "resources", object: resource.id });
}

interface Tile {
  name: string;
  bytes: number;
  resource?: PlacedResource;
  children?: Tile[];
}

export function TreeMap({ blocks }: { blocks: MemoryBlock[] }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [{ width }, open] = [useSize(element), useOpener()];
  const children = classesOf(blocks).map(([name, resources]): Tile => {
    const sorted = resources.toSorted((a, b) => b.bytes - a.bytes);
    const [large, small] = [sorted.slice(0, MAX_TILES), sorted.slice(MAX_TILES)];
    const tiles: Tile[] = large.map((resource) => ({ name: nameOf(resource), bytes: resource.bytes, resource }));
    if (small.length) tiles.push({ name: `${counted(small.length, "smaller one")}`, bytes: sum(small) });
    return { name, bytes: 0, children: tiles };
  });
  const layout = treemap<Tile>().size([width, TREE_HEIGHT]).paddingInner(1).round(true);
  layout.paddingTop((node) => (node.depth === 1 && node.y1 - node.y0 > 2 * HEADING_HEIGHT ? HEADING_HEIGHT : 0));
  const root = layout(hierarchy<Tile>({ name: "", bytes: 0, children }).sum((tile) => tile.bytes));
  const tiles = (root.children ?? []).flatMap((group, index) =>
    group.descendants().map(({ x0, y0, x1, y1, depth, data, value = 0 }) => {
      const style = { left: `${x0}px`, top: `${y0}px`, width: `${x1 - x0}px`, height: `${y1 - y0}px` };
      const hasRoom = x1 - x0 > 44 && y1 - y0 > (depth === 1 ? 2 * HEADING_HEIGHT : 16);
      return (
        <div
          class={`${depth === 1 ? "tile-group" : "tile"} ${data.resource?.used === "never" ? "unused" : ""}`}
          style={{ ...style, "--colour": seriesColour(index) }}
          title={data.resource ? describe(data.resource) : `${data.name}: ${bytes(value)}`}
          onClick={() => open(data.resource)}
        >
          {hasRoom && (
            <span>
              <b>{data.name}</b> {bytes(value)}
            </span>
          )}
        </div>
      );
    }),
  );
  return (
    <div class="tree-map" role="img" aria-label="Tree map" ref={element} style={{ height: `${TREE_HEIGHT}px` }}>
      {width > 0 && tiles}
    </div>
  );
}

export function BlockMap({ blocks }: { blocks: MemoryBlock[] }): JSX.Element {
  const [limit, setLimit] = useState(FIRST_BLOCKS);
  const colours = new Map(classesOf(blocks).map(([name], index) => [name, seriesColour(index)]));
  return (
    <>
      <p class="legend-row">
        {[...colours].map(([name, colour]) => (
          <span class="group">
            <span class="swatch" style={{ background: colour }} />
            {name}
          </span>
        ))}
        <span class="faint">Hatched: never used. Underlined: aliased.</span>
      </p>
      <div class="blocks" role="list" aria-label="Blocks">
        {blocks.slice(0, limit).map((block) => (
          <Block key={block.id} block={block} colours={colours} />
        ))}
      </div>
      {blocks.length > limit && (
        <button onClick={() => setLimit(4 * limit)}>Show more of {counted(blocks.length, "block")}</button>
      )}
    </>
  );
}

function Block({ block, colours }: { block: MemoryBlock; colours: Map<string, string> }): JSX.Element {
  const open = useOpener();
  const span = (it: { offset: number; bytes: number }): Record<string, string> => ({
    left: `${(100 * it.offset) / block.bytes}%`,
    width: `${(100 * it.bytes) / block.bytes}%`,
  });
  // Of the resources that are too small to see and begin in one pixel, the first stands for all.
  const column = (it: PlacedResource | undefined): number =>
    Math.floor((2000 * (it?.offset ?? -block.bytes)) / block.bytes);
  const seen = block.resources.filter(
    (it, at, all) => 2000 * it.bytes > block.bytes || column(it) !== column(all[at - 1]),
  );
  const about = `Heap ${block.heap}, type ${block.memory_type}${block.is_dedicated ? ", dedicated" : ""}`;
  return (
    <div role="listitem">
      <span title={about}>
        {block.name ?? `Block ${block.id}`} <span class="faint">type {block.memory_type}</span>
      </span>
      <span class="numeric">{bytes(block.bytes)}</span>
      <div
        class="block"
        title={`${bytes(block.bytes - block.used_bytes)} free, in ${counted(block.gaps.length, "gap")}`}
      >
        {seen
          .toSorted((a, b) => +(b.used === "never") - +(a.used === "never"))
          .map((it) => (
            <div
              class={it.used === "never" ? "tile unused" : "tile"}
              style={{ ...span(it), "--colour": colours.get(it.class) }}
              title={describe(it)}
              onClick={() => open(it)}
            >
              {it.bytes > block.bytes / 12 && <span>{nameOf(it)}</span>}
            </div>
          ))}
        {block.aliases.map((it) => (
          <div
            class="alias"
            style={span(it)}
            title={`${it.resources.length} resources share ${bytes(it.shared_bytes)}`}
          />
        ))}
      </div>
      <span class="numeric faint">{Math.round((100 * block.used_bytes) / block.bytes)}% used</span>
    </div>
  );
}
