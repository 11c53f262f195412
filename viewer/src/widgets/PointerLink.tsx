import type { JSX } from "preact";
import type { Pointer } from "../../generated/catalogue";
import type { Changes } from "../core/route";
import { Link } from "./links";

/** The part of an answer that says where its addresses lead. */
export interface Pointers {
  pointers?: Pointer[];
  layouts?: Record<string, string | undefined>;
}

const indices = new WeakMap<Pointers, Map<string, Pointer>>();

function find(answer: Pointers, value: unknown, pointee: string | null | undefined): Pointer | undefined {
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  const address = isWhole ? `0x${(value as number | bigint).toString(16)}` : String(value);
  const index = indices.get(answer) ?? new Map(answer.pointers?.map((it) => [`${it.address} ${it.pointee ?? ""}`, it]));
  indices.set(answer, index);
  return index.get(`${address} ${pointee ?? ""}`);
}

/** For a value that lies in a buffer: a link that opens that there, with the type that the value points to. */
export function pointerLink(answer: Pointers, value: unknown, pointee?: string | null): JSX.Element | undefined {
  const pointer = answer.pointers && find(answer, value, pointee);
  if (!pointer) return undefined;
  const layout = answer.layouts?.[pointer.pointee ?? ""];
  const to: Changes = { view: "buffer", buffer: pointer.resource_id, offset: pointer.byte_offset, layout };
  return (
    <Link to={to} title={`${pointer.address}${pointee ? `, a ${pointee}` : ""}`}>
      {pointer.resource_name}+{pointer.byte_offset}
    </Link>
  );
}
