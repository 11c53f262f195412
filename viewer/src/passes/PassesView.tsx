import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { PassEntry } from "../../generated/catalogue";
import { counted, milliseconds, seriesColour, sizeText } from "../core/format";
import { useFrame } from "../core/frame";
import { fresh } from "../core/hooks";
import { useMeasured } from "../core/measured";
import { go } from "../core/route";
import { useTimings } from "../events/timings";
import { isWork } from "../events/tree";
import { Thumbnail } from "../texture/pictures";
import { Await, Empty, Notes } from "../widgets/Await";
import { IconButton } from "../widgets/controls";
import { Icon } from "../widgets/Icon";
import { ResourceLink } from "../widgets/links";
import { type Flow, flowsOf } from "./graph";

const ROW_HEIGHT = 60;
const MAX_CHIPS = 5;
const PAGE = 300;

export function PassesView(): JSX.Element {
  return (
    <Await pending={useMeasured("list_passes", {})} doing="Finding what each pass reads and writes">
      {({ passes, notes }) => (
        <>
          <Notes notes={notes} />
          {passes.length ? <Graph passes={passes} /> : <Empty>The frame has no pass.</Empty>}
        </>
      )}
    </Await>
  );
}

function Graph({ passes }: { passes: PassEntry[] }): JSX.Element {
  const { tree, objects, event } = useFrame();
  const timings = fresh(useTimings(tree));
  const [hovered, setHovered] = useState<number | null>(null);
  const [first, setFirst] = useState(0);
  const shown = passes.slice(first, first + PAGE);
  const all = useMemo(() => flowsOf(passes), [passes]);
  const flows = all.filter((it) => it.from < first + PAGE && (it.to.at(-1) ?? 0) >= first);
  const colours = useMemo(
    () => new Map([...new Set(all.map((it) => it.resource))].map((id, at) => [id, seriesColour(at)])),
    [all],
  );
  const lanes = flows.reduce((most, it) => Math.max(most, it.lane + 1), 0);
  const gap = Math.min(14, 240 / lanes);
  const width = lanes * gap + 24;
  const hover = (resource: number): object => ({
    onPointerEnter: () => setHovered(resource),
    onPointerLeave: () => setHovered(null),
  });

  const line = ({ resource, from, to, lane }: Flow): JSX.Element => {
    const [x, spread] = [width - 20 - lane * gap, (lane * 18) / lanes];
    const [top, radius] = [(from - first + 0.5) * ROW_HEIGHT + 24 - spread, 6];
    const ends = to.map((pass) => (pass - first + 0.5) * ROW_HEIGHT - 22 + spread);
    const branches = ends.map((y) => `M${x},${y - radius}q0,${radius} ${radius},${radius}H${width - 1}m-4,-3l4,3l-4,3`);
    const trunk = `M${width},${top}H${x + radius}q${-radius},0 ${-radius},${radius}V${(ends.at(-1) ?? top) - radius}`;
    const isDim = hovered !== null && hovered !== resource;
    return (
      <path
        d={trunk + branches.join("")}
        stroke={colours.get(resource)}
        opacity={isDim ? 0.15 : 1}
        {...hover(resource)}
      >
        <title>{objects.all.get(resource)?.name}</title>
      </path>
    );
  };
  const chips = (title: string, ids: number[], at: number): JSX.Element => {
    const sorted = ids.toSorted((a, b) => +colours.has(b) - +colours.has(a));
    return (
      <div class="group">
        <span class="faint pass-role">{ids.length > 0 && title}</span>
        {sorted.slice(0, MAX_CHIPS).map((id) => (
          <span class="chip" aria-current={id === hovered} style={{ "--colour": colours.get(id) }} {...hover(id)}>
            <ResourceLink id={id} to={{ event: at }} />
          </span>
        ))}
        {ids.length > MAX_CHIPS && (
          <span
            class="faint"
            title={sorted
              .slice(MAX_CHIPS, 100)
              .map((id) => objects.all.get(id)?.name)
              .join(", ")}
          >
            +{ids.length - MAX_CHIPS}
          </span>
        )}
      </div>
    );
  };
  const row = (pass: PassEntry): JSX.Element => {
    const [start, end] = [tree.nodeOf(pass.start_event), tree.nodeOf(pass.end_event) + 1];
    const last = Math.max(pass.start_event, tree.eventOf(tree.before(end, isWork)));
    const image = pass.render_targets[0] ?? pass.outputs.find((id) => objects.textures.has(id));
    const facts = [
      pass.draw_count > 0 && counted(pass.draw_count, "draw"),
      pass.dispatch_count > 0 && counted(pass.dispatch_count, "dispatch", "dispatches"),
      pass.render_area && sizeText([pass.render_area.width, pass.render_area.height]),
      timings && milliseconds(timings.between(start, end)),
    ];
    return (
      <li
        key={pass.pass_index}
        aria-current={pass.start_event <= event && event <= pass.end_event}
        onClick={() => go({ event: last })}
        onDblClick={() => go({ view: "texture", image: null })}
      >
        {image ? (
          <Thumbnail image={image} event={last} />
        ) : (
          <span class="thumbnail">
            <Icon name={pass.kind === "transfer" ? "copy" : "dispatch"} />
          </span>
        )}
        <div class="pass-name">
          <b title={pass.name}>
            <span class="event-id">{pass.start_event}</span> {pass.name}
          </b>
          <span class="faint">{facts.filter(Boolean).join(" · ")}</span>
        </div>
        <div class="pass-resources">
          {chips("Reads", pass.inputs, last)}
          {chips("Writes", pass.outputs, last)}
        </div>
      </li>
    );
  };
  return (
    <>
      <Notes notes={timings?.notes} />
      <div class="scrolls">
        <div class="passes">
          <svg width={width} height={shown.length * ROW_HEIGHT} role="img" aria-label="Resources between the passes">
            {flows.map(line)}
          </svg>
          <ol aria-label="Passes">{shown.map(row)}</ol>
        </div>
      </div>
      <footer class="statusbar">
        <span class="grows">
          {counted(passes.length, "pass", "passes")}. A line leads from the pass that writes a resource to those that
          use the result.
        </span>
        {passes.length > PAGE && (
          <span class="group">
            {first + 1} to {first + shown.length}
            <IconButton icon="left" label="Earlier" disabled={!first} onClick={() => setFirst(first - PAGE)} />
            <IconButton
              icon="right"
              label="Later"
              disabled={first + PAGE >= passes.length}
              onClick={() => setFirst(first + PAGE)}
            />
          </span>
        )}
      </footer>
    </>
  );
}
