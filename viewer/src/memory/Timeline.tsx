import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { bytes, seriesColour } from "../core/format";
import { useQuery, useSize } from "../core/hooks";
import { isDark } from "../core/preferences";
import type { Result } from "../core/queries";
import { go } from "../core/route";
import { Problem } from "../widgets/Await";
import { Card } from "../widgets/Card";
import { Segments } from "../widgets/controls";

type Data = Result<"get_memory_timeline">;
type Split = "total" | "heaps" | "types";

const HEIGHT = 170;
const SPLITS: [Split, string][] = [
  ["total", "Total"],
  ["heaps", "Heaps"],
  ["types", "Types"],
];
const BYTE_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);

function seriesOf(data: Data, split: Split): [name: string, values: number[]][] {
  if (split === "total") return Object.entries({ Allocated: data.total.bytes, Used: data.total.used_bytes });
  return data[split].map(({ scope, bytes }) => {
    const name = split === "heaps" ? `Heap ${scope?.heap}` : `Type ${scope?.memory_type}`;
    return [scope?.device ? `${name} of device ${scope.device}` : name, bytes];
  });
}

/** Memory over the calls that change it. `step` is the moment that the maps show. */
export function Timeline({ step }: { step: number | undefined }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const { width } = useSize(element);
  const [split, setSplit] = useState<Split>("total");
  const [range, setRange] = useState<{ first_step: number; last_step: number } | null>(null);
  const { data, error } = useQuery("get_memory_timeline", { points: 1000, ...range });

  useLayoutEffect(() => {
    if (!data?.steps.length || !element.current || !width) return;
    const series = seriesOf(data, split);
    const lines = { stroke: "#8883", width: 1 };
    const axis = { stroke: isDark.value ? "#9aa3b2" : "#5b6472", grid: lines, ticks: lines, font: "11px system-ui" };
    const drawMoment = (plot: uPlot): void => {
      plot.ctx.fillStyle = isDark.value ? "#fff" : "#000";
      const x = plot.valToPos(step ?? NaN, "x", true);
      if (x >= plot.bbox.left) plot.ctx.fillRect(x - 1, plot.bbox.top, 2, plot.bbox.height);
    };
    const select = (plot: uPlot): void => {
      const { left, width } = plot.select;
      const [first = 0, last = 0] = [left, left + width].map((x) => Math.round(plot.posToVal(x, "x")));
      if (width > 4 && last > first) setRange({ first_step: first, last_step: last });
    };
    const options: uPlot.Options = {
      width,
      height: HEIGHT,
      scales: { x: { time: false }, y: { range: (_, __, max) => [0, 1.05 * max || 1] } },
      cursor: { y: false, drag: { setScale: false, dist: 4 } },
      hooks: { draw: [drawMoment], setSelect: [select] },
      axes: [
        { ...axis, size: 28 },
        { ...axis, size: 68, incrs: BYTE_STEPS, values: (_, ticks) => ticks.map(bytes) },
      ],
      series: [
        { label: "Step", value: (_, at, __, index) => (index === null ? "–" : `${at}, frame ${data.frames[index]}`) },
        ...series.map(([label], index): uPlot.Series => ({
          label,
          stroke: seriesColour(index),
          fill: `${seriesColour(index)}22`,
          width: 1.5,
          points: { show: false },
          paths: uPlot.paths.stepped?.({ align: 1 }),
          value: (_, value) => (value === null ? "–" : bytes(value)),
        })),
      ],
    };
    const plot = new uPlot(options, [data.steps, ...series.map(([, values]) => values)], element.current);
    plot.over.addEventListener("click", () => go({ moment: data.steps[plot.cursor.idx ?? 0] }));
    return () => plot.destroy();
  }, [data, width, split, step, isDark.value]);

  return (
    <Card
      title="Over time"
      aside={
        <>
          <span class="faint">Click for that moment; drag to zoom</span>
          {range && <button onClick={() => setRange(null)}>Whole run</button>}
          <Segments label="Split" value={split} options={SPLITS} onChange={setSplit} />
        </>
      }
    >
      {error !== undefined && <Problem error={error} />}
      <div class="timeline" role="img" aria-label="Memory over time" ref={element} />
    </Card>
  );
}
