/** The findings of a comparison. */

import type { JSX } from "preact";
import { valueText } from "../core/format";
import { go } from "../core/route";
import { Notes } from "../widgets/Await";
import { Link } from "../widgets/links";
import { type Diff, type Difference, eventBefore } from "./diff";

export function FirstOutput({ diff: { first_output: first, limitations } }: { diff: Diff }): JSX.Element {
  return (
    <div class="pixel-value">
      {first ? (
        <span>
          The first result that differs is <b>{first.resource_name}</b> after{" "}
          <Link to={{ event: first.before.event_id, other_event: first.after.event_id }}>
            event {first.before.event_id}, {first.name}
          </Link>
          {first.inputs_equal ? ", although its inputs are equal." : "."}
        </span>
      ) : (
        "No result differs."
      )}
      <Notes notes={limitations} />
    </div>
  );
}

export function Entry({
  diff,
  difference,
  isCurrent,
}: {
  diff: Diff;
  difference: Difference;
  isCurrent: boolean;
}): JSX.Element {
  const { kind, change, before, after, name, pass, patch, event_count: count } = difference;
  const place = { event: before?.event_id ?? eventBefore(diff, after?.event_id ?? 0), other_event: after?.event_id };
  return (
    <li aria-current={isCurrent} onClick={() => go(place)}>
      <div class="group">
        <span class="badge">{change === "changed" ? kind : change}</span>
        <Link to={place}>
          <span class="event-id">{(before ?? after)?.event_id}</span> {name}
        </Link>
        <span class="faint grows">{[pass, count > 1 && `and ${count - 1} more`].filter(Boolean).join(" · ")}</span>
      </div>
      <Values difference={difference} />
      {patch && (
        <pre>
          {patch.split("\n").map((line) => (
            <div class={{ "+": "added", "-": "removed" }[line.charAt(0)]}>{line}</div>
          ))}
        </pre>
      )}
    </li>
  );
}

/** Numbers are laid out one above the other, where they are easier to compare than in the summary. */
function Values({ difference }: { difference: Difference }): JSX.Element {
  const { field, summary, before_value: before, after_value: after } = difference;
  const [first, second] = [before, after].map((value): Record<string, unknown> =>
    value && typeof value === "object" && !Array.isArray(value) ? { ...value } : { "": value },
  );
  const names = Object.keys(first ?? {});
  const isNumeric = (value: unknown): boolean => [value].flat(2).every((it) => typeof it === "number");
  const rows = names.map((name) => [name, valueText(first?.[name]), valueText(second?.[name])]);
  const isClear =
    names.every((name) => isNumeric(first?.[name]) && isNumeric(second?.[name])) && rows.every((it) => it[1] !== it[2]);
  if (!isClear || !Array.isArray(Object.values(first ?? {})[0])) return <p>{summary}</p>;
  return (
    <>
      {rows.map(([name, old, now]) => (
        <div title={summary}>
          {field}
          {name && `.${name}`}
          <pre class="removed">− {old}</pre>
          <pre class="added">+ {now}</pre>
        </div>
      ))}
    </>
  );
}
