/** The shaders that a launch's invocation ran, as a tree, and the calls of the one at hand. */

import type { JSX } from "preact";
import { exact, valueText, words } from "../core/format";
import type { Result } from "../core/queries";
import { go, integer } from "../core/route";
import { Link } from "../widgets/links";
import type { Trace } from "./run";

const OPERATIONS: Record<string, string> = {
  TraceRayKHR: "Ray",
  ExecuteCallableKHR: "Call",
  ReportIntersectionKHR: "Hit",
  EmitMeshTasksEXT: "Meshes",
};
/** A path tracer may make thousands. */
const MAX_LISTED = 200;

export function RayShaders({ rays, shown }: { rays: Result<"debug_ray">; shown: number }): JSX.Element {
  const only = integer("only_ray");
  return (
    <table aria-label="Shaders that ran">
      <caption>
        Shaders that ran{" "}
        {only !== undefined && <Link to={{ only_ray: null, run: null, step: null }}>Show all rays</Link>}
      </caption>
      {rays.invocations.slice(0, MAX_LISTED).map((it, run) => (
        <tr aria-current={run === shown}>
          <td style={{ paddingLeft: `${8 + 12 * it.depth}px` }}>
            <Link to={{ run, step: null }} class={run === shown ? "changed" : undefined}>
              {words(it.stage)} {it.shader_index}
            </Link>{" "}
            {[
              it.instance != null && `instance ${it.instance}, primitive ${it.primitive_id}`,
              it.hit_t != null && `t = ${exact(it.hit_t)}`,
              it.ending !== "returned" && words(it.ending).toLowerCase(),
            ]
              .filter(Boolean)
              .join(", ")}
          </td>
        </tr>
      ))}
    </table>
  );
}

export function Calls(props: { trace: Trace; rays?: Result<"debug_ray">; shown: number }): JSX.Element | null {
  const { trace, rays, shown } = props;
  if (!trace.calls.length) return null;
  const stepInto = (call: number): void => {
    const run = rays?.invocations.findIndex((it) => it.caller === shown && it.call === call) ?? -1;
    // The shaders of a ray that the log had no room for take a run of their own.
    go(run >= 0 ? { run, step: 0 } : { only_ray: call, run: 1, step: 0 });
  };
  return (
    <table aria-label="Calls">
      <caption>Calls</caption>
      {trace.calls.slice(0, MAX_LISTED).map(({ operation, arguments: given, steps_before: before }, call) => (
        <tr>
          <th scope="row">
            <Link to={{ step: Math.max(0, before - 1) }}>
              {OPERATIONS[operation] ?? operation} {call}
            </Link>
          </th>
          <td class="mono">
            {rays && (shown === 0 || rays.invocations.some((it) => it.caller === shown && it.call === call)) && (
              <button onClick={() => stepInto(call)}>Step into</button>
            )}
            {given.map(({ name, value }) => (
              <div>
                {name} {valueText(value)}
              </div>
            ))}
          </td>
        </tr>
      ))}
    </table>
  );
}
