import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BufferEntry, NumberArray } from "../../generated/catalogue";
import { bytesOf, rowOf } from "../core/arrays";
import { bytes, counted, exact } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery, useWork } from "../core/hooks";
import { ask, keyOf } from "../core/queries";
import { go, integer, text } from "../core/route";
import { Await, Empty, Problem } from "../widgets/Await";
import { Choice, IconButton, Whole } from "../widgets/controls";
import { type Column, Grid } from "../widgets/Grid";
import { Link } from "../widgets/links";
import { type Field, layoutText, parseLayout } from "./layout";

const PAGE_ROWS = 4096;
const PAGE_BYTES = 1 << 20;

/** `count` columns of an array of numbers, from `first` on. */
export function numberColumns(
  name: string,
  array: NumberArray | (number | string)[][],
  rowAt = (row: number) => row,
  first = 0,
  count = Array.isArray(array) ? 1 : (array.shape[1] ?? 1),
): Column[] {
  return Array.from({ length: count }, (_, at) => {
    const title = count > 1 ? `${name}.${"xyzw".charAt(at) || at}` : name;
    const cell = (row: number): string =>
      exact((Array.isArray(array) ? array[rowAt(row)] : rowOf(array, rowAt(row)))?.[first + at] ?? "");
    return { title, width: Math.max(128, Math.min(180, title.length * 7 + 12)), isNumeric: true, cell };
  });
}

export function BufferView(): JSX.Element {
  const { tree, event } = useFrame();
  const listed = useQuery("list_buffers", {});
  // With no buffer chosen, a draw's first vertex buffer is the likeliest.
  const chosen = integer("buffer");
  const inputs = useQuery("get_vertex_inputs", !chosen && tree.kindAt(event) === "draw" && { event_id: event });
  const bound = inputs.data?.vertex_buffers[0];
  const attributes = inputs.data?.vertex_attributes.filter((it) => it.vertex_buffer === bound?.slot) ?? [];
  const layout = layoutText(attributes.map((it) => ({ ...it, offset: it.byte_offset })));
  return (
    <Await pending={listed}>
      {({ buffers }) => {
        const buffer = buffers.find((it) => it.resource_id === (chosen ?? bound?.resource_id)) ?? buffers[0];
        if (!buffer) return <Empty>The frame has no buffer.</Empty>;
        const place = chosen
          ? { layout: text("layout"), offset: integer("offset"), stride: integer("stride") }
          : { layout, offset: bound?.byte_offset, stride: bound?.byte_stride };
        return <Contents key={buffer.resource_id} buffers={buffers} buffer={buffer} {...place} />;
      }}
    </Await>
  );
}

interface Props {
  buffers: BufferEntry[];
  buffer: BufferEntry;
  layout?: string;
  offset?: number;
  stride?: number;
}

function Contents({ buffers, buffer, layout = "", offset = 0, stride }: Props): JSX.Element {
  const place = { buffer: buffer.resource_id, layout: layout || null, offset, stride };
  let parsed: ReturnType<typeof parseLayout> | undefined, failure: unknown;
  try {
    parsed = layout ? parseLayout(layout) : { fields: [], size: 16 };
  } catch (error) {
    failure = error;
  }
  const step = stride || parsed?.size || 16;
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Buffer"
          value={buffer.resource_id}
          options={buffers.map((it) => [it.resource_id, `${it.name} (${bytes(it.length)})`])}
          onChange={(buffer) => go({ buffer })}
        />
        <Whole label="Offset" value={offset} max={buffer.length - 1} onChange={(offset) => go({ ...place, offset })} />
        <Whole label="Stride" value={step} max={65536} onChange={(stride) => go({ ...place, stride })} />
        <label class="grows">
          Layout
          <input
            class="grows mono"
            key={layout}
            defaultValue={layout}
            spellcheck={false}
            placeholder="vec3 position; R8G8B8A8_UNORM colour @16"
            onChange={(typed) => go({ ...place, layout: typed.currentTarget.value || null })}
          />
        </label>
        <Link to={{ view: "resources", object: buffer.resource_id }}>Uses</Link>
      </div>
      {parsed ? (
        <Rows key={`${offset} ${step}`} buffer={buffer} fields={parsed.fields} offset={offset} stride={step} />
      ) : (
        <Problem error={failure} />
      )}
    </>
  );
}

function Rows(props: { buffer: BufferEntry; fields: Field[]; offset: number; stride: number }): JSX.Element {
  const { buffer, fields, offset, stride } = props;
  const { event } = useFrame();
  const [first, setFirst] = useState(0);
  const total = Math.max(0, Math.ceil((buffer.length - offset) / stride));
  const page = Math.min(PAGE_ROWS, Math.ceil(PAGE_BYTES / stride));
  const [count, start] = [Math.min(page, total - first), offset + first * stride];
  const args = { resource_id: buffer.resource_id, event_id: event, offset: start, length: count * stride };
  const loading = useWork(keyOf("get_buffer_data", [args, fields], {}), async (signal): Promise<Column[]> => {
    if (!fields.length) return byteColumns(bytesOf((await ask("get_buffer_data", args, {}, signal)).data), stride);
    const read = async ({ name, format, offset }: Field): Promise<Column[]> => {
      const { values } = await ask("get_buffer_data", { ...args, offset: start + offset, format, stride }, {}, signal);
      return values ? numberColumns(name, values) : [];
    };
    return (await Promise.all(fields.filter((it) => start + it.offset < buffer.length).map(read))).flat();
  });
  const places: Column[] = [
    { title: "Row", width: 64, isNumeric: true, cell: (row) => <span class="faint">{first + row}</span> },
    { title: "Offset", width: 84, isNumeric: true, cell: (row) => <span class="faint">{start + row * stride}</span> },
  ];
  return (
    <>
      <Await pending={loading} doing="Reading the buffer">
        {(columns) => <Grid label="Rows" columns={[...places, ...columns]} count={count} />}
      </Await>
      <footer class="statusbar">
        <span class="grows">
          {counted(total, "row")}, after event {event}
        </span>
        {total > page && (
          <span class="group">
            <Whole label="From row" value={first} max={total - 1} onChange={setFirst} />
            <IconButton
              icon="left"
              label="Earlier"
              disabled={!first}
              onClick={() => setFirst(Math.max(0, first - page))}
            />
            <IconButton
              icon="right"
              label="Later"
              disabled={first + page >= total}
              onClick={() => setFirst(first + page)}
            />
          </span>
        )}
      </footer>
    </>
  );
}

/** Without a layout: the bytes, and the first words as floats and as integers. */
function byteColumns(data: Uint8Array, stride: number): Column[] {
  const [view, shown] = [new DataView(data.buffer), Math.min(stride, 64)];
  const hex = (row: number): string =>
    Array.from(data.subarray(row * stride, row * stride + shown), (it) => it.toString(16).padStart(2, "0")).join(" ");
  const words = (title: string, read: (at: number) => number): Column[] =>
    Array.from({ length: Math.min(4, stride >> 2) }, (_, word) => ({
      title: `${title} ${word}`,
      width: 112,
      isNumeric: true,
      cell: (row) => (row * stride + 4 * word + 4 <= data.length ? exact(read(row * stride + 4 * word)) : ""),
    }));
  return [
    { title: "Bytes", width: shown * 22 + 16, isNumeric: true, cell: hex },
    ...words("float", (at) => view.getFloat32(at, true)),
    ...words("uint", (at) => view.getUint32(at, true)),
  ];
}
