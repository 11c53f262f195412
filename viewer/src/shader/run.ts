/** Moving about in the steps of one run of a shader. */

import type { Result } from "../core/queries";

export type Trace = Result<"debug_vertex">;
export type Step = Trace["steps"][number];

const samePlace = (a: Step | undefined, b: Step | undefined): boolean =>
  a?.line != null && a.line === b?.line && a.file === b.file && a.function === b.function;

/** glslang copies each argument of a call to a variable of this name. */
const isResult = (step: Step): boolean => step.is_assignment && !!step.variable && step.variable !== "param";

/** The last step of each visit to a line. Without lines, every step is a stop. */
export function stopsOf(steps: Step[]): number[] {
  const hasLines = steps.some((step) => step.line != null);
  const isStop = (step: Step, index: number): boolean => step.line != null && !samePlace(step, steps[index + 1]);
  return steps.flatMap((step, index) => (!hasLines || isStop(step, index) ? [index] : []));
}

/**
 * The latest step up to `last` that wrote each variable of the function that is running, newest first. A write to a
 * whole variable outdates those to its parts.
 */
export function variablesAt(steps: Step[], last: number): number[] {
  const found = new Map<string, number>();
  const isOutdated = (name: string): boolean =>
    [...name.matchAll(/[.[]|$/g)].some((end) => found.has(name.slice(0, end.index)));
  for (let index = last; index >= 0; index--) {
    const step = steps[index];
    const isHere = step?.function === steps[last]?.function;
    if (step?.variable && isResult(step) && isHere && !isOutdated(step.variable)) found.set(step.variable, index);
  }
  return [...found.values()];
}

/** By line of a file: the step up to `last` that says most about it, which is its latest assignment if it has one. */
export function linesAt(steps: Step[], last: number, file: Step["file"]): Map<number, Step> {
  const lines = new Map<number, Step>();
  for (const step of steps.slice(0, last + 1)) {
    if (step.line == null || step.file !== file) continue;

    if (isResult(step) || !lines.get(step.line)?.is_assignment)
      lines.set(step.line, isResult(step) ? step : { ...step, is_assignment: false });
  }
  return lines;
}
