/** GPU times and counters, summed by pipeline or by label. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { MetricsEntry } from "../../generated/catalogue";
import { milliseconds, sizeText, words } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery } from "../core/hooks";
import type { Result } from "../core/queries";
import { go } from "../core/route";
import { Await, Empty, Notes } from "../widgets/Await";
import { Segments } from "../widgets/controls";
import { type Column, Grid } from "../widgets/Grid";

const GROUPINGS = [["pipeline", "By pipeline"] as const, ["label", "By label"] as const];
const grouping = signal<"pipeline" | "label">("pipeline");
const showsCounters = signal(false);

export function KernelsView(): JSX.Element {
  const metrics = useQuery("get_metrics", { granularity: grouping.value, all_counters: showsCounters.value, runs: 3 });
  return (
    <>
      <div class="toolbar">
        <Segments label="Sum" value={grouping.value} options={GROUPINGS} onChange={(it) => (grouping.value = it)} />
        <button aria-pressed={showsCounters.value} onClick={() => (showsCounters.value = !showsCounters.value)}>
          Counters
        </button>
      </div>
      <Await pending={metrics} doing="Timing the frame">
        {(it) => (it.entries.length ? <Sums metrics={it} /> : <Empty>The frame gives the GPU no work.</Empty>)}
      </Await>
    </>
  );
}

function Sums({ metrics: { entries, notes, device, runs } }: { metrics: Result<"get_metrics"> }): JSX.Element {
  const { event } = useFrame();
  const time = (entry: MetricsEntry): number => entry.time_ms?.median ?? 0;
  const total = entries.reduce((sum, it) => sum + time(it), 0);
  const column = (title: string, width: number, cell: (entry: MetricsEntry) => string | number): Column => ({
    title,
    width,
    isNumeric: true,
    cell: (row) => entries[row] && cell(entries[row]),
  });
  const counters = Object.keys(entries[0]?.counters ?? {}).filter((name) => entries.some((it) => it.counters[name]));
  const columns = [
    { ...column("Name", 220, (it) => it.name), isNumeric: false, grows: true },
    column("Count", 60, (it) => it.action_count),
    column("Time", 80, (it) => milliseconds(time(it))),
    column("Share", 60, (it) => `${((100 * time(it)) / (total || 1)).toFixed(1)}%`),
    column("Each", 80, (it) => milliseconds(time(it) / it.action_count)),
    column("Workgroup", 90, (it) => sizeText(it.workgroup_size ?? [])),
    ...counters.map((name) => column(words(name), 140, (it) => (it.counters[name] ?? 0).toLocaleString("en"))),
  ];
  const selected = entries.findIndex((it) => it.event_ids.includes(event));
  const visit = (row: number): void => {
    const events = entries[row]?.event_ids ?? [];
    go({ event: (row === selected && events.find((it) => it > event)) || events[0] });
  };
  return (
    <>
      <Notes notes={notes} />
      <Grid
        label="Kernels"
        columns={columns}
        count={entries.length}
        selected={selected < 0 ? undefined : selected}
        onSelect={visit}
      />
      <footer class="statusbar">
        {milliseconds(total)} in all: the medians of {runs} runs on {device}. A click goes to a row's next event.
      </footer>
    </>
  );
}
