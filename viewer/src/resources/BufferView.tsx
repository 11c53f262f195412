import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BufferEntry, TensorType } from "../../generated/catalogue";
import { bytesOf } from "../core/arrays";
import { bytes, counted } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery, useWork } from "../core/hooks";
import { ask, keyOf } from "../core/queries";
import { type Changes, go, integer, text } from "../core/route";
import { Rows as Variables } from "../pipeline/Constants";
import { Await, Empty } from "../widgets/Await";
import { Choice, IconButton, Whole } from "../widgets/controls";
import { type Column, Grid } from "../widgets/Grid";
import { Link } from "../widgets/links";
import { layoutText } from "./attributes";
import { byteColumns, typedColumns } from "./columns";

const PAGE_ROWS = 4096;
const PAGE_BYTES = 1 << 20;
const USUAL_STRIDE = 16;
const TENSOR_TYPES: TensorType[] = [
  ...(["float16", "bfloat16", "float32", "float64"] as const),
  ...(["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"] as const),
];

export function BufferView(): JSX.Element {
  const { tree, event } = useFrame();
  const listed = useQuery("list_buffers", {});
  // With no buffer chosen, a draw's first vertex buffer is the likeliest.
  const chosen = integer("buffer");
  const dtype = TENSOR_TYPES.find((it) => it === text("dtype"));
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
          ? { layout: text("layout"), offset: integer("offset"), stride: integer("stride"), dtype }
          : { layout, offset: bound?.byte_offset, stride: bound?.byte_stride };
        return <Contents key={buffer.resource_id} buffers={buffers} buffer={buffer} {...place} />;
      }}
    </Await>
  );
}

/** How the bytes are read: by a layout, as a tensor with a row of `stride` bytes, or else as they are. */
interface Reading {
  buffer: BufferEntry;
  layout?: string;
  dtype?: TensorType;
  offset?: number;
  stride?: number;
}

function Contents({ buffers, ...reading }: Reading & { buffers: BufferEntry[] }): JSX.Element {
  const { buffer, layout = "", dtype, offset = 0, stride } = reading;
  const move = (changes: Changes): void =>
    go({ buffer: buffer.resource_id, layout: layout || null, dtype, offset, stride, ...changes });
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Buffer"
          value={buffer.resource_id}
          options={buffers.map((it) => [it.resource_id, `${it.name} (${bytes(it.length)})`])}
          onChange={(buffer) => go({ buffer })}
        />
        <Whole label="Offset" value={offset} max={buffer.length - 1} onChange={(offset) => move({ offset })} />
        <span title="0 takes the layout's own">
          <Whole label="Stride" value={stride ?? 0} max={65536} onChange={(it) => move({ stride: it || null })} />
        </span>
        <Choice
          label="Read as"
          value={dtype ?? ""}
          options={[["", "Struct"], ...TENSOR_TYPES.map((it): [string, string] => [it, it])]}
          onChange={(it) => move({ dtype: it || null })}
        />
        {dtype ? (
          <span class="grows" />
        ) : (
          <label class="grows">
            Layout
            <textarea
              class="grows mono layout"
              key={layout}
              defaultValue={layout}
              rows={Math.min(6, layout.trimEnd().split("\n").length)}
              spellcheck={false}
              title="GLSL or Slang. Enter applies it, and Shift+Enter starts a line"
              placeholder="vec3 position, normal; R8G8B8A8_UNORM colour @24"
              onKeyDown={(key) => {
                if (key.key !== "Enter" || key.shiftKey) return;
                key.preventDefault();
                key.currentTarget.blur();
              }}
              onChange={(typed) => move({ layout: typed.currentTarget.value || null })}
            />
          </label>
        )}
        <Link to={{ view: "resources", object: buffer.resource_id }}>Uses</Link>
      </div>
      <Rows key={`${offset} ${stride} ${dtype} ${layout}`} {...reading} />
    </>
  );
}

interface Page {
  columns: Column[];
  /** Of row 0. */
  offset: number;
  stride: number;
  count: number;
  total: number;
  /** What a block has before its rows, or all of one that is a single row. */
  header?: JSX.Element;
}

const rowsOfPage = (stride: number): number => Math.min(PAGE_ROWS, Math.ceil(PAGE_BYTES / stride));

async function loadPage(reading: Reading, event: number, first: number, signal: AbortSignal): Promise<Page> {
  const { buffer, layout, dtype, offset = 0 } = reading;
  const at = { resource_id: buffer.resource_id, event_id: event };
  if (layout && !dtype) {
    const args = { ...at, offset, layout, stride: reading.stride || undefined };
    const { rows, ...start } = await ask("get_buffer_data", { ...args, limit: 0 }, {}, signal);
    const { byte_offset: firstByte = offset, byte_stride: stride = 1, total_rows: total = 0 } = rows ?? {};
    const data = await ask("get_buffer_data", { ...args, first_row: first, limit: rowsOfPage(stride) }, {}, signal);
    const header =
      firstByte > offset || start.variables?.length ? (
        <Variables variables={start.variables ?? []} pointers={start} depth={0} />
      ) : undefined;
    return { columns: typedColumns(data), offset: firstByte, stride, count: data.rows?.row_count ?? 0, total, header };
  }
  const size = Number(dtype?.match(/\d+/) ?? 8) / 8;
  const room = buffer.length - offset;
  const width = Math.max(1, Math.floor(Math.min(reading.stride || USUAL_STRIDE, dtype ? room : Infinity) / size));
  const stride = width * size;
  const total = Math.max(0, (dtype ? Math.floor : Math.ceil)(room / stride));
  const count = Math.min(rowsOfPage(stride), total - first);
  const part = { ...at, offset: offset + first * stride, length: count * stride };
  const data = await ask("get_buffer_data", { ...part, ...(dtype && { dtype, shape: [-1, width] }) }, {}, signal);
  return {
    columns: dtype ? typedColumns(data) : byteColumns(bytesOf(data.data), stride),
    offset,
    stride,
    count,
    total,
  };
}

function Rows(reading: Reading): JSX.Element {
  const { event } = useFrame();
  const [first, setFirst] = useState(0);
  const loading = useWork(keyOf("get_buffer_data", [reading, event, first], {}), (signal) =>
    loadPage(reading, event, first, signal),
  );
  const { offset = 0, stride = 1, total = 0 } = loading.data ?? {};
  const page = rowsOfPage(stride);
  const places: Column[] = [
    { title: "Row", width: 64, isNumeric: true, cell: (row) => <span class="faint">{first + row}</span> },
    {
      title: "Offset",
      width: 84,
      isNumeric: true,
      cell: (row) => <span class="faint">{offset + (first + row) * stride}</span>,
    },
  ];
  return (
    <>
      <Await pending={loading} doing="Reading the buffer">
        {({ columns, count, header }) => (
          <>
            {header && (
              <div class="constants scrolls" style={{ flex: "0 1 auto" }}>
                <table>{header}</table>
              </div>
            )}
            <Grid label="Rows" columns={[...places, ...columns]} count={count} />
          </>
        )}
      </Await>
      <footer class="statusbar">
        <span class="grows">
          {loading.data && `${counted(total, "row")} of ${counted(stride, "byte")}, after event ${event}`}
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
