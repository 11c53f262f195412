/** Queries about use. What may be used comes at once, and gives way to what a replay has measured. */

import { fresh, type Pending, useQuery } from "./hooks";
import type { Arguments, Result } from "./queries";

type UseQuery = "get_event_usage" | "get_resource_usage" | "list_passes";

export const MEASURING = "This shows what may be used, until a replay has measured what is.";

export function useMeasured<Name extends UseQuery>(name: Name, args: Arguments<Name>): Pending<Result<Name>> {
  const possible = useQuery(name, { ...args, may_use: true }, { usesGpu: false });
  const isOpen = fresh(possible)?.is_exact === false;
  const measured = useQuery(name, isOpen && args);
  if (!isOpen || !possible.data) return possible;
  return measured.isLoading ? { ...possible, data: { ...possible.data, notes: [MEASURING] } } : measured;
}
