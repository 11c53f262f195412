import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { bytes, counted, sizeText, words } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery } from "../core/hooks";
import { useMeasured } from "../core/measured";
import { go, integer } from "../core/route";
import { Thumbnail } from "../texture/pictures";
import { Await, Empty, Notes } from "../widgets/Await";
import { Card, Table } from "../widgets/Card";
import { Choice } from "../widgets/controls";
import { type Column, Grid } from "../widgets/Grid";
import { Link, ResourceLink } from "../widgets/links";
import { ValueTree } from "../widgets/ValueTree";

interface Row {
  id: number;
  name: string;
  type: string;
  details: string;
  size: number;
}

const search = signal("");
/** Empty for images and buffers. */
const type = signal("");
const order = signal<keyof Row>("id");

const HAVE_USES = /^(IMAGE|BUFFER|SAMPLER|SHADER_MODULE|SHADER_EXT|PIPELINE|ACCELERATION_STRUCTURE_KHR)$/;
const MAX_USES = 20_000;
const MAX_RUNS = 500;

export function ResourcesView(): JSX.Element {
  const { objects } = useFrame();
  const buffers = useQuery("list_buffers", {}).data?.buffers;
  const all = useMemo(() => {
    const byId = new Map(buffers?.map((it) => [it.resource_id, it]));
    return [...objects.all.values()].map(({ resource_id: id, name, type }): Row => {
      const [texture, buffer] = [objects.textures.get(id), byId.get(id)];
      const sides = texture && [texture.width, texture.height, ...(texture.depth > 1 ? [texture.depth] : [])];
      const details = sides ? `${sizeText(sides)} ${texture.format}` : buffer?.creation_flags.map(words).join(", ");
      return { id, name, type, details: details ?? words(type), size: texture?.byte_size ?? buffer?.length ?? 0 };
    });
  }, [objects, buffers]);
  const rows = useMemo(() => {
    const [wanted, key] = [search.value.toLowerCase(), order.value];
    const isType = (row: Row): boolean => ["*", row.type].includes(type.value) || (!type.value && row.size > 0);
    const compare = (a: Row, b: Row): number =>
      key === "size" ? b.size - a.size : key === "id" ? a.id - b.id : a[key].localeCompare(b[key]);
    return all
      .filter((it) => isType(it) && `${it.id} ${it.name} ${it.details}`.toLowerCase().includes(wanted))
      .sort(compare);
  }, [all, search.value, type.value, order.value]);
  const types = [...new Set(all.map((it) => it.type))].sort().map((it) => [it, words(it)] as const);
  const column = (title: string, key: keyof Row, width: number, text: (row: Row) => string): Column => ({
    title: order.value === key ? `${title} ▾` : title,
    width,
    grows: key === "name" || key === "details",
    isNumeric: key === "id" || key === "size",
    onSort: () => (order.value = key),
    cell: (index) => rows[index] && text(rows[index]),
  });
  const selected = integer("object") ?? rows[0]?.id;
  return (
    <div class="panes">
      <div class="pane divided">
        <div class="toolbar">
          <input
            type="search"
            class="grows"
            placeholder="Find resources"
            aria-label="Find resources"
            value={search.value}
            onInput={(typed) => (search.value = typed.currentTarget.value)}
          />
          <Choice
            label="Type"
            value={type.value}
            options={[["", "Images and buffers"], ["*", "All objects"], ...types]}
            onChange={(it) => (type.value = it)}
          />
        </div>
        <Grid
          label="Resources"
          count={rows.length}
          selected={rows.findIndex((it) => it.id === selected)}
          onSelect={(index) => go({ object: rows[index]?.id })}
          columns={[
            column("Id", "id", 56, (it) => `${it.id}`),
            column("Name", "name", 110, (it) => it.name),
            column("Details", "details", 190, (it) => it.details),
            column("Size", "size", 90, (it) => (it.size ? bytes(it.size) : "")),
          ]}
        />
        <footer class="statusbar">
          {counted(rows.length, "object")}, {bytes(rows.reduce((sum, it) => sum + it.size, 0))}
        </footer>
      </div>
      <div class="pane scrolls">{selected ? <Details id={selected} /> : <Empty>Nothing matches.</Empty>}</div>
    </div>
  );
}

function Details({ id }: { id: number }): JSX.Element {
  const { event } = useFrame();
  return (
    <Await pending={useQuery("get_resource", { resource_id: id })}>
      {({ resource_id: id, name, type, texture, made_from: parts, call, args }) => (
        <div>
          <Card
            title={name}
            aside={
              texture ? (
                <Link to={{ view: "texture", image: id }}>Open the picture</Link>
              ) : type === "ACCELERATION_STRUCTURE_KHR" ? (
                <Link to={{ view: "rays", structure: id }}>Open in 3D</Link>
              ) : (
                type === "BUFFER" && <Link to={{ view: "buffer", buffer: id }}>Open the contents</Link>
              )
            }
          >
            <div class="resource-summary">
              {texture && <Thumbnail image={id} event={event} />}
              <div>
                <p>
                  {words(type)} {id}
                  {texture && `: ${sizeText([texture.width, texture.height])} ${texture.format}`}
                </p>
                {texture && (
                  <p class="faint">
                    {counted(texture.mips, "mip")}, {counted(texture.array_size, "layer")},{" "}
                    {counted(texture.samples, "sample")}, {bytes(texture.byte_size)}
                  </p>
                )}
                {parts.some((it) => it.type !== "DEVICE") && (
                  <p class="faint">
                    Made from {parts.map((it, index) => [index > 0 && ", ", <ResourceLink id={it.resource_id} />])}
                  </p>
                )}
              </div>
            </div>
          </Card>
          {HAVE_USES.test(type) && <Uses id={id} />}
          <Card title={call}>
            <ValueTree key={id} value={args} />
          </Card>
        </div>
      )}
    </Await>
  );
}

/** Uses of one kind that follow each other under one label are one row. */
function Uses({ id }: { id: number }): JSX.Element {
  const { tree } = useFrame();
  return (
    <Card title="Uses in this frame">
      <Await pending={useMeasured("get_resource_usage", { resource_id: id, limit: MAX_USES })}>
        {({ usages, count, notes }) => {
          const runs: { first: number; last: number; count: number; how: string; parent: number }[] = [];
          for (const { event_id: event, usage, stage } of usages) {
            const [how, run] = [words(usage) + (stage ? ` (${words(stage).toLowerCase()})` : ""), runs.at(-1)];
            const parent = tree.parentOf(tree.nodeOf(event));
            if (run?.how === how && run.parent === parent) Object.assign(run, { last: event, count: run.count + 1 });
            else runs.push({ first: event, last: event, count: 1, how, parent });
          }
          const rows = runs.slice(0, MAX_RUNS).map(({ first, last, count, how, parent }) => [
            count > 1 ? (
              <>
                <Link to={{ event: first }}>{first}</Link> to <Link to={{ event: last }}>{last}</Link>{" "}
                <span class="faint">({count})</span>
              </>
            ) : (
              <Link to={{ event: first }} title={tree.pathOf(tree.nodeOf(first))}>
                {first}
              </Link>
            ),
            how,
            tree.nameOf(parent),
          ]);
          if (!count) return notes.length ? <Notes notes={notes} /> : <p class="faint">No event uses it.</p>;
          return (
            <>
              <Notes notes={notes} />
              <Table titles={["Events", "Use", "In"]} rows={rows} />
              {(count > MAX_USES || runs.length > MAX_RUNS) && (
                <p class="faint">The first of {counted(count, "use")}.</p>
              )}
            </>
          );
        }}
      </Await>
    </Card>
  );
}
