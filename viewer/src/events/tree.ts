/** A frame's actions as a tree. Its nodes are numbered in order, so a node's descendants follow it directly. */

import type { ActionFlag } from "../../generated/catalogue";
import { numbersOf } from "../core/arrays";
import type { Result } from "../core/queries";

export type Kind = "draw" | "dispatch" | "copy" | "clear" | "label" | "pass" | "present" | "other";

const KINDS: [ActionFlag, Kind][] = [
  ["Drawcall", "draw"],
  ["Dispatch", "dispatch"],
  ["DispatchRay", "dispatch"],
  ["Clear", "clear"],
  ["Copy", "copy"],
  ["Resolve", "copy"],
  ["BuildAccStruct", "copy"],
  ["PushMarker", "label"],
  ["Present", "present"],
];

export const runsShaders = (kind: Kind): boolean => kind === "draw" || kind === "dispatch";
export const isWork = (kind: Kind): boolean => runsShaders(kind) || kind === "copy" || kind === "clear";

export class Tree {
  readonly defaultEvent: number;
  private readonly sorts: { name: string; kind: Kind }[];
  private readonly sortOf: number[] = [];
  private readonly events: number[] = [];
  private readonly parents: number[] = [];
  private readonly ends: number[] = [];
  /** For each node, and for the end: the number of draws before it. */
  private readonly draws = [0];

  /** A render pass becomes a node of its own, unless a label of the same name stands for it. */
  constructor(table: Result<"get_action_table">) {
    this.sorts = table.kinds.map(({ name, pipeline_name: kernel, flags }) => ({
      name: kernel ? `${kernel}: ${name}` : name,
      kind: KINDS.find(([flag]) => flags.includes(flag))?.[1] ?? "other",
    }));
    const [events, parents, sorts] = [
      numbersOf(table.event_ids),
      numbersOf(table.parents),
      numbersOf(table.kind_indices),
    ];
    const nameAt = (row = -1): string | undefined => table.kinds[sorts[row] ?? -1]?.name;
    const passes = table.passes.filter(({ kind, name, first_row: first, row_count: count }) => {
      const isNested = parents[first] === parents[first + count - 1];
      return kind === "render" && isNested && name !== nameAt(parents[first]) && name !== nameAt(first + 1);
    });
    const nodeOfRow = new Int32Array(events.length);
    let [next, open] = [0, { node: -1, label: -1, end: 0 }];
    for (let row = 0; row < events.length; row++) {
      const [event, label, pass] = [events[row] ?? 0, parents[row] ?? -1, passes[next]];
      const above = nodeOfRow[label] ?? -1;
      if (pass?.first_row === row) {
        const sort = this.sorts.push({ name: pass.name, kind: "pass" }) - 1;
        open = { node: this.add(event, sort, above), label, end: row + pass.row_count };
        next++;
      }
      nodeOfRow[row] = this.add(event, sorts[row] ?? 0, row < open.end && label === open.label ? open.node : above);
    }
    for (let node = this.size - 1; node >= 0; node--) {
      const parent = this.parentOf(node);
      if (parent >= 0) this.ends[parent] = Math.max(this.endOf(parent), this.endOf(node));
    }
    const last = [(kind: Kind) => kind === "draw", runsShaders, isWork, () => true].map((test) =>
      this.before(this.size, test),
    );
    this.defaultEvent = this.eventOf(last.find((node) => node >= 0) ?? 0);
  }

  private add(event: number, sort: number, parent: number): number {
    this.sortOf.push(sort);
    this.parents.push(parent);
    this.draws.push((this.draws.at(-1) ?? 0) + Number(this.sorts[sort]?.kind === "draw"));
    this.ends.push(this.size + 1);
    return this.events.push(event) - 1;
  }

  get size(): number {
    return this.events.length;
  }

  eventOf = (node: number): number => this.events[node] ?? 1;
  parentOf = (node: number): number => this.parents[node] ?? -1;
  /** The node after its last descendant. */
  endOf = (node: number): number => this.ends[node] ?? 0;
  isBranch = (node: number): boolean => this.endOf(node) > node + 1;
  drawsUnder = (node: number): number => (this.draws[this.endOf(node)] ?? 0) - (this.draws[node] ?? 0);
  nameOf = (node: number): string => this.sorts[this.sortOf[node] ?? -1]?.name ?? "";
  kindOf = (node: number): Kind => this.sorts[this.sortOf[node] ?? -1]?.kind ?? "other";

  /** Outermost first. */
  ancestorsOf(node: number): number[] {
    const parent = this.parentOf(node);
    return parent < 0 ? [] : [...this.ancestorsOf(parent), parent];
  }

  pathOf(node: number): string {
    return [...this.ancestorsOf(node), node].map(this.nameOf).join(" › ");
  }

  /** The action that an event is or, if it is none, the one that it leads up to. */
  nodeOf(event: number): number {
    let [low, high] = [0, this.size - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.eventOf(middle) < event) low = middle + 1;
      else high = middle;
    }
    return this.kindOf(low) === "pass" ? low + 1 : low;
  }

  kindAt(event: number): Kind {
    const node = this.nodeOf(event);
    return this.eventOf(node) === event ? this.kindOf(node) : "other";
  }

  /** The last node before `end` whose kind passes the test, or -1. */
  before(end: number, test: (kind: Kind) => boolean): number {
    let node = end - 1;
    while (node >= 0 && !test(this.kindOf(node))) node--;
    return node;
  }

  /** The first and the last event under a node whose kind passes the test. */
  span(node: number, test: (kind: Kind) => boolean): [number, number] | undefined {
    let [first, last] = [node, this.endOf(node) - 1];
    while (first <= last && !test(this.kindOf(first))) first++;
    while (first <= last && !test(this.kindOf(last))) last--;
    return first <= last ? [this.eventOf(first), this.eventOf(last)] : undefined;
  }

  /** Marks the nodes of `kinds` that have the text in their name or above them, and their ancestors. */
  filter(text: string, kinds: readonly Kind[] | null): Uint8Array {
    const matches = this.sorts.map(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
    const kept = new Uint8Array(this.size);
    for (let node = 0, matchEnd = 0; node < this.size; node++) {
      if (matches[this.sortOf[node] ?? -1]) matchEnd = Math.max(matchEnd, this.endOf(node));
      const isNamed = node < matchEnd || (text.length < 11 && this.eventOf(node) === +text);
      if (!isNamed || (kinds && !kinds.includes(this.kindOf(node)))) continue;
      for (let above = node; above >= 0 && !kept[above]; above = this.parentOf(above)) kept[above] = 1;
    }
    return kept;
  }

  /** The nodes that show, in order. */
  rows(isOpen: (node: number) => boolean, kept: Uint8Array | null): number[] {
    const rows = [];
    for (let node = 0; node < this.size;) {
      const isShown = !kept || kept[node];
      if (isShown) rows.push(node);
      node = isShown && this.isBranch(node) && isOpen(node) ? node + 1 : this.endOf(node);
    }
    return rows;
  }
}
