/** The rays of one invocation, and the story of one of them. */

import type { JSX } from "preact";
import type { Ray, RayStep } from "../../generated/catalogue";
import { brief, counted, valueText, words } from "../core/format";
import type { Result } from "../core/queries";
import { go } from "../core/route";
import { Empty, Notes } from "../widgets/Await";
import { Card, Table } from "../widgets/Card";
import { Link } from "../widgets/links";

function InstanceLink({ instance }: { instance: number | null | undefined }): JSX.Element {
  return instance == null ? <></> : <Link to={{ picked: instance }}>{instance}</Link>;
}

function stepRow({ shader, outcome, instance, primitive, t }: RayStep): JSX.Element[] {
  return [
    <span title={shader?.name}>{words(shader?.stage ?? "candidate")}</span>,
    <InstanceLink instance={instance} />,
    <>{primitive}</>,
    <>{t != null && brief(t)}</>,
    <>{outcome !== "ran" && words(outcome)}</>,
  ];
}

function Story({ ray }: { ray: Ray }): JSX.Element {
  const { hit, misses, steps, cast_by: caster } = ray;
  return (
    <>
      <Card
        title={`Ray ${ray.ray}`}
        aside={<span class="faint">{caster.name + (ray.line ? `:${ray.line}` : "")}</span>}
      >
        <p>
          From ({valueText(ray.origin)}) along ({valueText(ray.direction)}), for t from {brief(ray.t_min)} to{" "}
          {brief(ray.t_max)}, with the mask 0x{ray.cull_mask.toString(16)}.{" "}
          {ray.flags.length > 0 && `${ray.flags.map(words).join(", ")}.`}
        </p>
        <p aria-label="Hit">
          {hit ? (
            <>
              {hit.is_computed ? "By the geometry it hits" : "It hits"} instance{" "}
              <InstanceLink instance={hit.instance} />
              {hit.name && ` (${hit.name})`}, geometry {hit.geometry}, primitive {hit.primitive}, at t = {brief(hit.t)}.
            </>
          ) : (
            "It hits nothing."
          )}
        </p>
        {steps.length > 0 && <Table titles={["Step", "Instance", "Primitive", "t", ""]} rows={steps.map(stepRow)} />}
      </Card>
      {misses.length > 0 && (
        <Card title={`${counted(ray.miss_count, "miss", "misses")} near its path`}>
          <ol class="history" aria-label="Misses">
            {misses.map((it) => (
              <li onClick={() => go({ picked: it.instance })}>
                <b>
                  {it.instance} {it.name}: {[it.reason, ...it.other_reasons].map(words).join(", ")}
                </b>
                <div class="faint">{it.message}</div>
              </li>
            ))}
          </ol>
        </Card>
      )}
    </>
  );
}

export function RayPanel({ answer, chosen }: { answer: Result<"explain_ray">; chosen?: Ray }): JSX.Element {
  const { rays, ray_count: count, notes } = answer;
  return (
    <div class="scrolls">
      <Notes notes={[...notes, ...(count > rays.length ? [`The first ${rays.length} of ${count} rays.`] : [])]} />
      {rays.length === 0 && <Empty>This invocation casts no ray.</Empty>}
      <ol class="history" aria-label="Rays">
        {rays.map(({ ray, depth, kind, cast_by: caster, hit }) => (
          <li aria-current={ray === chosen?.ray} onClick={() => go({ ray })}>
            <span style={{ paddingLeft: `${12 * depth}px` }}>
              <span class="event-id">{ray}</span> {words(caster.stage)} {kind === "query" ? "query" : "trace"}:{" "}
              {hit ? `instance ${hit.instance} at ${brief(hit.t)}` : "miss"}
            </span>
          </li>
        ))}
      </ol>
      {chosen && <Story ray={chosen} />}
    </div>
  );
}
