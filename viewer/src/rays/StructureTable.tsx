/** The instances or the geometries of an acceleration structure. */

import type { JSX } from "preact";
import type { SceneGeometry, SceneInstance } from "../../generated/catalogue";
import { valueText, words } from "../core/format";
import { useQuery } from "../core/hooks";
import { go, integer } from "../core/route";
import { Await } from "../widgets/Await";
import { type Column, Grid } from "../widgets/Grid";
import { Link } from "../widgets/links";

const MAX_ROWS = 100_000;

type Field<Row> = [title: string, width: number, cell: (row: Row) => JSX.Element | string | number];

const INSTANCE_FIELDS: Field<SceneInstance>[] = [
  ["Instance", 70, (it) => it.instance],
  ["Structure", 170, (it) => (it.resource_id ? <Link to={{ structure: it.resource_id }}>{it.name}</Link> : "inactive")],
  ["Custom index", 96, (it) => it.custom_index],
  ["Mask", 50, (it) => `0x${it.mask.toString(16)}`],
  ["Record offset", 96, (it) => it.record_offset],
  ["Flags", 190, (it) => it.flag_names.map(words).join(", ")],
  ["Transform", 420, (it) => valueText(it.transform)],
];

const GEOMETRY_FIELDS: Field<SceneGeometry>[] = [
  ["Geometry", 74, (it) => it.geometry],
  ["Holds", 120, (it) => `${it.primitive_count} ${it.kind === "AABBS" ? "boxes" : "triangles"}`],
  ["Inactive", 64, (it) => it.inactive_count],
  ["Vertices", 170, (it) => it.vertex_format ?? ""],
  ["Indices", 70, (it) => it.index_type ?? ""],
  ["Flags", 120, (it) => it.flags.map(words).join(", ")],
  ["Bounds", 260, (it) => valueText(it.bounds)],
  ["Transform", 320, (it) => valueText(it.transform)],
];

function columnsOf<Row>(fields: Field<Row>[], rows: Row[]): Column[] {
  return fields.map(([title, width, cell]) => ({ title, width, cell: (row) => rows[row] && cell(rows[row]) }));
}

export function StructureTable(props: { resource_id: number; event_id: number }): JSX.Element {
  const args = { resource_id: props.resource_id, event_id: props.event_id, limit: MAX_ROWS };
  return (
    <div class="pane vertices">
      <Await pending={useQuery("get_acceleration_structure", args)}>
        {({ level, instances, geometries }) =>
          level === "TOP_LEVEL" ? (
            <Grid
              label="Instances"
              columns={columnsOf(INSTANCE_FIELDS, instances)}
              count={instances.length}
              selected={integer("picked")}
              onSelect={(picked) => go({ picked }, true)}
            />
          ) : (
            <Grid label="Geometries" columns={columnsOf(GEOMETRY_FIELDS, geometries)} count={geometries.length} />
          )
        }
      </Await>
    </div>
  );
}
