/** The generated commands of the selected event, and the sub-draw of them that views show. */

import { useFrame } from "./frame";
import { fresh, useQuery } from "./hooks";
import type { Result } from "./queries";
import { integer } from "./route";

/** Both are undefined for any other event, and until the GPU has read the commands. */
export function useGenerated(): { action?: Result<"get_action">; subDraw?: number } {
  const { tree, event } = useFrame();
  const node = tree.nodeOf(event);
  const isGenerated = tree.eventOf(node) === event && tree.nameOf(node).endsWith("vkCmdExecuteGeneratedCommandsEXT");
  const action = fresh(useQuery("get_action", isGenerated && { event_id: event }));
  if (!isGenerated || !action) return {};
  const count = action.sub_draws.length + action.group_counts.length;
  return { action, subDraw: count ? Math.min(integer("sub_draw") ?? 0, count - 1) : undefined };
}
