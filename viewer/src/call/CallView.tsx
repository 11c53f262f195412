import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { StoredMessage } from "../../generated/catalogue";
import { useFrame } from "../core/frame";
import { useQuery } from "../core/hooks";
import { Await } from "../widgets/Await";
import { Card, Table } from "../widgets/Card";
import { Grid } from "../widgets/Grid";
import { EventLink, ResourceLink } from "../widgets/links";
import { ValueTree } from "../widgets/ValueTree";

const MAX_CALLS = 2000;
const MAX_MESSAGES = 300;

/** The calls that lead up to the selected action, and the details of one of them. */
export function CallView(): JSX.Element {
  const { tree, event } = useFrame();
  const node = tree.nodeOf(event);
  const last = Math.max(event, tree.eventOf(node));
  const previous = tree.before(node, (kind) => kind !== "pass");
  const first = Math.max(previous < 0 ? 1 : tree.eventOf(previous) + 1, event - MAX_CALLS);
  const listed = useQuery("list_events", { first_event_id: first, limit: Math.min(last - first + 1, 2 * MAX_CALLS) });
  const calls = listed.data?.events.filter((it) => it.event_id <= last) ?? [];
  const [chosen, choose] = useState({ at: 0, call: 0 });
  const shown = chosen.at === event ? chosen.call : event;
  return (
    <div class="panes">
      <div class="pane divided" style={{ flex: "0 0 300px" }}>
        <Grid
          label="Calls"
          count={calls.length}
          selected={calls.findIndex((it) => it.event_id === shown)}
          onSelect={(row) => choose({ at: event, call: calls[row]?.event_id ?? event })}
          columns={[
            { title: "Event", width: 60, isNumeric: true, cell: (row) => calls[row]?.event_id },
            { title: "Calls since the last action", width: 200, grows: true, cell: (row) => calls[row]?.name },
          ]}
        />
      </div>
      <div class="pane scrolls">
        <Await pending={useQuery("get_event", { event_id: shown })}>
          {({ event_id: id, name, args, thread, command_buffer: buffer, queue, messages, call_stack: stack }) => (
            <div>
              <Card
                title={name}
                aside={
                  <span class="faint">
                    Thread {thread} · <ResourceLink id={buffer ?? queue} />
                  </span>
                }
              >
                <ValueTree key={id} value={args} />
              </Card>
              {messages.length > 0 && <Messages title="Messages" messages={messages} />}
              <Card title="Call stack">
                {stack.length ? (
                  <Table
                    titles={["Function", "Source", "Module"]}
                    rows={stack.map((it) => [
                      it.function ?? it.address,
                      it.file && `${it.file}:${it.line ?? "?"}`,
                      it.module?.split("/").at(-1),
                    ])}
                  />
                ) : (
                  <p class="faint">
                    None was recorded. Capture with <code>--callstacks</code> to get them.
                  </p>
                )}
              </Card>
            </div>
          )}
        </Await>
      </div>
    </div>
  );
}

export function Messages({ title, messages }: { title: string; messages: StoredMessage[] }): JSX.Element {
  return (
    <Card title={title} aside={messages.length > MAX_MESSAGES && `The first ${MAX_MESSAGES} of ${messages.length}`}>
      {messages.slice(0, MAX_MESSAGES).map(({ severity, id, text, call, event_id: event }) => (
        <article class="finding">
          <h3>
            <span class={`badge ${severity}`}>{severity}</span> {id}
          </h3>
          <p>{text}</p>
          <p>{event == null ? call : <EventLink event={event} to={{ view: "call" }} />}</p>
        </article>
      ))}
    </Card>
  );
}
