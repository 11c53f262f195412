/** What the shaders print with `debugPrintfEXT`. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { ShaderPrint } from "../../generated/catalogue";
import { counted, words } from "../core/format";
import { useFrame } from "../core/frame";
import { useQuery } from "../core/hooks";
import { Await, Notes } from "../widgets/Await";
import { type Column, Grid } from "../widgets/Grid";
import { EventLink } from "../widgets/links";

const showsFrame = signal(false);
const filter = signal("");

const invocationOf = (it: ShaderPrint): string =>
  (it.pixel ?? it.invocation ?? [it.vertex_index ?? it.primitive_id ?? ""]).join(", ");

export function Prints(): JSX.Element {
  const { event } = useFrame();
  const chosen = { event_ids: showsFrame.value ? undefined : [event], filter: filter.value || undefined };
  const loading = useQuery("list_shader_prints", chosen);
  const events = loading.data?.events ?? [];
  const rows = events.flatMap(({ event_id: id, messages }) => messages.map((it) => ({ ...it, id })));
  const column = (title: string, width: number, cell: (it: (typeof rows)[number]) => JSX.Element | string): Column => ({
    title,
    width,
    grows: title === "Message",
    cell: (row) => rows[row] && cell(rows[row]),
  });
  const printed = events.reduce((sum, it) => sum + it.message_count, 0);
  return (
    <>
      <div class="toolbar">
        <span class="grows faint">
          {events.length ? `${rows.length} of ${counted(printed, "printed message")}` : "No shader here prints."}
        </span>
        {events.length > 0 && (
          <input
            type="search"
            aria-label="Messages that hold this text"
            placeholder="Filter"
            defaultValue={filter.value}
            onChange={(typed) => (filter.value = typed.currentTarget.value)}
          />
        )}
        <label>
          <input type="checkbox" checked={showsFrame.value} onChange={() => (showsFrame.value = !showsFrame.value)} />
          Prints of the whole frame
        </label>
      </div>
      {(events.length > 0 || loading.error !== undefined) && (
        <div class="pane steps" style={{ flex: "0 0 180px" }}>
          <Await pending={loading} doing="Running the shaders">
            {({ notes }) => (
              <>
                <Notes notes={notes} />
                <Grid
                  label="Prints"
                  count={rows.length}
                  columns={[
                    ...(showsFrame.value ? [column("Event", 200, (it) => <EventLink event={it.id} />)] : []),
                    column("Stage", 110, (it) => words(it.stage)),
                    column("Invocation", 100, invocationOf),
                    column("Line", 48, (it) => `${it.line ?? ""}`),
                    column("Message", 220, (it) => <code title={it.text}>{it.text}</code>),
                  ]}
                />
              </>
            )}
          </Await>
        </div>
      )}
    </>
  );
}
