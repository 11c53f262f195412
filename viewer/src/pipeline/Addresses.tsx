import type { JSX } from "preact";
import { bytes, counted, words } from "../core/format";
import { fresh } from "../core/hooks";
import { useMeasured } from "../core/measured";
import { Card, Table } from "../widgets/Card";
import { ResourceLink } from "../widgets/links";

/** The buffers that an event's shaders were measured to reach through device addresses. */
export function Addresses({ event, subDraw }: { event: number; subDraw?: number }): JSX.Element | null {
  const usage = fresh(useMeasured("get_event_usage", { event_id: event, sub_draw: subDraw }));
  const rows = (usage?.usages ?? []).flatMap(({ resource_id: id, stage, ranges = [] }) =>
    [false, true].flatMap((isWrite) => {
      const own = ranges.filter((it) => it.is_write === isWrite);
      const [first, last] = [own[0], own.at(-1)];
      if (!first || !last) return [];
      const size = own.reduce((sum, it) => sum + it.byte_size, 0);
      const place = `${counted(own.length, "range")} from ${first.byte_offset} to ${last.byte_offset + last.byte_size}`;
      const link = <ResourceLink id={id} to={{ offset: first.byte_offset }} />;
      return [[words(stage ?? ""), link, `${isWrite ? "Writes" : "Reads"} ${bytes(size)}`, place]];
    }),
  );
  const strays = (usage?.stray_addresses ?? []).map((address) => ["", address, "In no buffer", ""]);
  if (!rows.length && !strays.length) return null;
  return (
    <Card title="Reached through addresses">
      <Table titles={["Stage", "Buffer", "Use", "Bytes"]} rows={[...rows, ...strays]} />
    </Card>
  );
}
