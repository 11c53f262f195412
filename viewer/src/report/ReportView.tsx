import type { JSX } from "preact";
import { Messages } from "../call/CallView";
import { counted } from "../core/format";
import { useQuery } from "../core/hooks";
import { messageOf } from "../core/http";
import { Await, Notes } from "../widgets/Await";
import { Card } from "../widgets/Card";
import { EventLink, ResourceLink } from "../widgets/links";

export function ReportView(): JSX.Element {
  const overview = useQuery("get_frame_overview", {}).data;
  const messages = useQuery("list_messages", {}).data?.messages ?? [];
  const report = useQuery("report", {});
  return (
    <div class="scrolls">
      {overview && (
        <Figures
          figures={{
            Draws: overview.draw_calls,
            Dispatches: overview.dispatches,
            "Render passes": overview.render_passes,
            "Copies and clears": overview.copies + overview.clears,
            Images: overview.textures.count,
            Buffers: overview.buffers.count,
          }}
        />
      )}
      <Card title="Findings">
        <Await pending={report} doing="Examining the frame">
          {({ findings, notes }) => (
            <>
              {findings.length === 0 && <p>No check has found anything in this frame.</p>}
              {findings.map(
                ({ severity, title, detail, fix, event_id: event, event_count: count, resource_id: id }) => (
                  <article class="finding">
                    <h3>
                      <span class={`badge ${severity}`}>{severity}</span> {messageOf(title)}
                    </h3>
                    <p>{detail}</p>
                    {fix && <p class="faint">{fix}</p>}
                    <p class="group">
                      {event != null && <EventLink event={event} to={{ view: "texture", image: null }} />}
                      {count > 1 && <span class="faint">and {counted(count - 1, "more event")}</span>}
                      {id != null && <ResourceLink id={id} to={event == null ? {} : { event }} />}
                    </p>
                  </article>
                ),
              )}
              <Notes notes={notes} />
            </>
          )}
        </Await>
      </Card>
      {messages.length > 0 && <Messages title="Validation and driver messages" messages={messages} />}
    </div>
  );
}

export function Figures({ figures }: { figures: Record<string, string | number> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value.toLocaleString("en")}</dd>
        </div>
      ))}
    </dl>
  );
}
