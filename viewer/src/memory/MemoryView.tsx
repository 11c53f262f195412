import type { JSX } from "preact";
import type { MemoryObject } from "../../generated/catalogue";
import { bytes, counted } from "../core/format";
import { fresh, useQuery } from "../core/hooks";
import { Priority, type Result } from "../core/queries";
import { go, integer, text } from "../core/route";
import { capture, frame } from "../core/session";
import { Figures } from "../report/ReportView";
import { Await, Notes } from "../widgets/Await";
import { Card, Table } from "../widgets/Card";
import { Segments } from "../widgets/controls";
import { BlockMap, nameOf, TreeMap } from "./maps";
import { Timeline } from "./Timeline";

const MAX_ROWS = 50;

export function MemoryView(): JSX.Element {
  const report = useQuery("get_memory_report", { limit: MAX_ROWS });
  // A recording usually ends with everything freed, so it opens at its peak.
  const moment = text("moment") ?? (capture.value.is_vma_recording && !text("frame") ? "peak" : "frame");
  const map = useQuery("get_memory_map", { step: integer("moment"), at_peak: moment === "peak" });
  const at = map.data?.at;
  const moments = [["frame", `End of frame ${frame.value}`] as const, ["peak", "Peak"] as const];
  return (
    <div class="scrolls">
      <Await pending={report} doing="Reading the whole run">
        {(report) => (
          <div>
            <Figures
              figures={{
                [report.is_estimate ? "Peak allocated (estimate)" : "Peak allocated"]: bytes(report.peak_bytes),
                "Peak used": bytes(report.peak_used_bytes),
                Allocations: report.allocations,
                "Blocks at most": report.peak_blocks,
                Leaks: report.leaks.length,
                ...(report.source === "capture" && { "Never within reach": bytes(report.unused.bytes) }),
              }}
            />
            <Notes notes={report.notes} />
            <Timeline step={at?.step} />
            <Await pending={map}>
              {({ blocks, count, bytes: allocated, used_bytes: used, is_estimate: isEstimate }) => (
                <div>
                  <Card
                    title="Resources by size"
                    aside={
                      <>
                        <span class="faint">
                          {at && `After step ${at.step}, in frame ${at.frame}: `}
                          {bytes(used)} used of {bytes(allocated)}
                        </span>
                        <Segments
                          label="Moment"
                          value={moment}
                          options={moments}
                          onChange={(moment) => go({ moment })}
                        />
                      </>
                    }
                  >
                    {used > 0 ? (
                      <TreeMap blocks={blocks} />
                    ) : (
                      <p class="faint">No resource has memory at this moment.</p>
                    )}
                  </Card>
                  <Card title={counted(count, isEstimate ? "simulated block" : "block")}>
                    <BlockMap blocks={blocks} />
                  </Card>
                </div>
              )}
            </Await>
            <Waste report={report} />
          </div>
        )}
      </Await>
    </div>
  );
}

function Waste({ report }: { report: Result<"get_memory_report"> }): JSX.Element {
  const { leaks, churn } = report;
  const args = report.source === "capture" && { limit: MAX_ROWS };
  const measured = fresh(useQuery("list_unused_memory", args, { priority: Priority.background }));
  const [unused, inFrame] = [measured ?? report.unused, measured?.unused_in_frame];
  const objects = (title: string, list: MemoryObject[], count: number): JSX.Element | false =>
    count > 0 && (
      <Card title={title} aside={count > MAX_ROWS && <span class="faint">{`${MAX_ROWS} of ${count}`}</span>}>
        <Table
          titles={["Name", "What", "Size", "Made in frame", list.some((it) => it.stack.length) ? "Made by" : ""]}
          rows={list
            .slice(0, MAX_ROWS)
            .map((it) => [
              nameOf(it),
              it.description,
              (it.is_estimate ? "about " : "") + bytes(it.bytes),
              it.created.frame,
              <span title={it.stack.join("\n")}>{it.stack[0]}</span>,
            ])}
        />
      </Card>
    );
  return (
    <>
      {objects("Leaks", leaks, leaks.length)}
      {objects("Never used", unused.objects, unused.count)}
      <Notes notes={measured?.notes} />
      {inFrame && objects("Within reach in this frame, and not used", inFrame.objects, inFrame.count)}
      {churn.length > 0 && (
        <Card title="Made and freed frame after frame">
          <Table
            titles={["What", "Times", "Frames", "Largest", "In all"]}
            rows={churn.map((it) => [
              it.names.join(", ") || `${it.kind} ${it.first_id} and its like`,
              it.count,
              `${it.first_frame} to ${it.last_frame}`,
              bytes(it.max_bytes),
              bytes(it.total_bytes),
            ])}
          />
        </Card>
      )}
    </>
  );
}
