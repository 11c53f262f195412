import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { toggle } from "../core/experiments";
import { counted, milliseconds } from "../core/format";
import { useFrame } from "../core/frame";
import { fresh, useKeys } from "../core/hooks";
import { go, integer } from "../core/route";
import { Empty, Problem } from "../widgets/Await";
import { Choice, IconButton } from "../widgets/controls";
import { VirtualList } from "../widgets/VirtualList";
import { EventRow } from "./EventRow";
import { showsTimes, useTimings } from "./timings";
import { isWork, type Kind, runsShaders } from "./tree";

const FILTERS: [Kind[] | null, string][] = [
  [null, "All"],
  [["draw"], "Draws"],
  [["dispatch"], "Compute"],
  [["copy"], "Copies"],
  [["clear"], "Clears"],
];

/** A frame with more actions starts folded. */
const FEW_ACTIONS = 40;
const PAGE_ROWS = 20;

export function EventTree(): JSX.Element {
  const { tree, event } = useFrame();
  const [search, setSearch] = useState("");
  const [kinds, setKinds] = useState<Kind[] | null>(null);
  const [folds, setFolds] = useState({ areOpen: tree.size <= FEW_ACTIONS, except: new Set<number>() });
  const input = useRef<HTMLInputElement>(null);
  const measured = useTimings(tree);
  const timings = fresh(measured);

  const isFiltered = search.trim() !== "" || kinds !== null;
  const kept = useMemo(() => (isFiltered ? tree.filter(search.trim(), kinds) : null), [tree, search, kinds]);
  const isOpen = (node: number): boolean => folds.areOpen !== folds.except.has(node);
  const rows = useMemo(() => tree.rows(isOpen, kept), [tree, folds, kept]);
  const group = integer("group");
  const selected = group !== undefined && group < tree.size ? group : tree.nodeOf(event);
  const focus = useMemo(() => rows.findLastIndex((node) => node <= selected), [rows, selected]);

  const fold = (nodes: number[]): void => {
    const except = new Set(folds.except);
    for (const node of nodes) if (!except.delete(node)) except.add(node);
    if (nodes.length) setFolds({ ...folds, except });
  };
  const foldAll = (areOpen: boolean): void => setFolds({ areOpen, except: new Set() });
  useLayoutEffect(() => fold(tree.ancestorsOf(selected).filter((node) => !isOpen(node))), [selected, isFiltered]);

  /** A branch stands for the last work in it, whose result is the branch's. */
  const select = (node: number | undefined, replace = false): void => {
    if (node === undefined || node < 0) return;
    if (!tree.isBranch(node)) return go({ event: tree.eventOf(node) }, replace);
    go({ event: tree.span(node, isWork)?.[1] ?? tree.eventOf(node), group: node }, replace);
  };
  const move = (by: number) => (key: KeyboardEvent) =>
    select(rows[Math.max(0, Math.min(rows.length - 1, focus + by))], key.repeat);
  const nextMatch = (): void => {
    const isMatch = (node: number): boolean => tree.eventOf(node) === +search || isWork(tree.kindOf(node));
    select(rows.find((node) => node > selected && isMatch(node)) ?? rows.find(isMatch) ?? rows[0]);
  };
  useKeys({
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(PAGE_ROWS),
    PageUp: move(-PAGE_ROWS),
    Home: move(-Infinity),
    End: move(Infinity),
    ArrowRight: (key) => (tree.isBranch(selected) && !isOpen(selected) ? fold([selected]) : move(1)(key)),
    ArrowLeft: () => (tree.isBranch(selected) && isOpen(selected) ? fold([selected]) : select(tree.parentOf(selected))),
    "/": () => input.current?.select(),
    t: () => (showsTimes.value = !showsTimes.value),
    x: () => {
      const span = tree.span(selected, runsShaders);
      if (span) toggle(...span);
    },
  });

  const row = (index: number): JSX.Element => {
    const node = rows[index] ?? 0;
    return (
      <EventRow
        {...{ tree, node, timings }}
        isOpen={isOpen(node)}
        isSelected={node === selected || (index === focus && !isOpen(node) && selected < tree.endOf(node))}
        onSelect={() => select(node)}
        onFold={() => fold([node])}
      />
    );
  };
  const summary = useMemo(() => {
    let [draws, dispatches] = [0, 0];
    for (let node = 0; node < tree.size; node++) {
      if (kept && !kept[node]) continue;
      if (tree.kindOf(node) === "draw") draws++;
      if (tree.kindOf(node) === "dispatch") dispatches++;
    }
    return `${counted(draws, "draw")}, ${counted(dispatches, "dispatch", "dispatches")}`;
  }, [tree, kept]);
  return (
    <>
      <div class="toolbar">
        <input
          ref={input}
          type="search"
          class="grows"
          placeholder="Find events  /"
          aria-label="Find events"
          value={search}
          onInput={(typed) => (setSearch(typed.currentTarget.value), foldAll(true))}
          onKeyDown={(key) => {
            if (key.key === "Enter") nextMatch();
            if (key.key === "Escape" || key.key === "ArrowDown") key.currentTarget.blur();
          }}
        />
        <Choice
          label="Kind of event"
          value={kinds}
          options={FILTERS}
          onChange={(it) => (setKinds(it), foldAll(true))}
        />
        <IconButton icon="fold" label="Fold or unfold all" onClick={() => foldAll(!folds.areOpen)} />
        <IconButton
          icon="clock"
          label="Measure GPU times (T)"
          pressed={showsTimes.value}
          onClick={() => (showsTimes.value = !showsTimes.value)}
        />
      </div>
      {measured.error !== undefined && <Problem error={measured.error} retry={measured.retry} />}
      {rows.length === 0 && <Empty>No action matches.</Empty>}
      <VirtualList role="tree" label="Events" count={rows.length} focus={focus} row={row} />
      <footer class="statusbar">
        <span class="grows">{summary}</span>
        {measured.isLoading && "Measuring…"}
        {timings && (
          <span title={`The sum of the actions' median times, each measured alone on ${timings.device}`}>
            GPU {milliseconds(timings.between(0, tree.size))}
          </span>
        )}
      </footer>
    </>
  );
}
