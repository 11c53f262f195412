/** Lays out the flow of resources between passes, which stand in a column in the order in which they run. */

export interface Flow {
  resource: number;
  /** The pass that writes the resource. */
  from: number;
  /** The passes that use what it wrote, before another writes it. */
  to: number[];
  /** No other flow in this lane overlaps it. */
  lane: number;
}

interface Pass {
  inputs: number[];
  outputs: number[];
  render_target_info: { resource_id: number; load_op: string }[];
}

/** A target that is loaded counts as read. */
export function flowsOf(passes: Pass[]): Flow[] {
  const latest = new Map<number, Flow>();
  const flows: Flow[] = [];
  passes.forEach(({ inputs, outputs, render_target_info: targets }, index) => {
    const loaded = targets.filter((it) => it.load_op === "LOAD").map((it) => it.resource_id);
    for (const resource of new Set([...inputs, ...loaded])) latest.get(resource)?.to.push(index);
    for (const resource of outputs) {
      const flow = { resource, from: index, to: [], lane: 0 };
      latest.set(resource, flow);
      flows.push(flow);
    }
  });
  const used = flows.filter((flow) => flow.to.length > 0);
  const laneEnds: number[] = [];
  for (const flow of used) {
    const free = laneEnds.findIndex((end) => end <= flow.from);
    flow.lane = free < 0 ? laneEnds.length : free;
    laneEnds[flow.lane] = flow.to.at(-1) ?? flow.from;
  }
  return used;
}
