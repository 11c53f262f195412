import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted, exact, valueText } from "../core/format";
import { Icon } from "./Icon";

const LONGEST_TEXT = 400;
const FIRST_ENTRIES = 100;

const isLeaf = (value: unknown): boolean =>
  typeof value !== "object" ||
  value === null ||
  (Array.isArray(value) && value.length <= 16 && value.every((item) => typeof item !== "object"));

/** A call's arguments, or any other JSON. */
export function ValueTree({ value, depth = 0 }: { value: object; depth?: number }): JSX.Element {
  const [limit, setLimit] = useState(FIRST_ENTRIES);
  const entries: [string, unknown][] = Object.entries(value);
  return (
    <ul class="values">
      {entries.slice(0, limit).map(([name, item]) => (
        <Entry key={name} name={Array.isArray(value) ? `[${name}]` : name} value={item} depth={depth} />
      ))}
      {entries.length > limit && (
        <button onClick={() => setLimit(limit * 4)}>Show more of {counted(entries.length, "item")}</button>
      )}
    </ul>
  );
}

function Entry({ name, value, depth }: { name: string; value: unknown; depth: number }): JSX.Element {
  const [isOpen, setIsOpen] = useState(depth < 3);
  if (isLeaf(value)) {
    const text = value === null ? "null" : valueText(value, exact);
    return (
      <li>
        <span class="value-name">{name}</span>
        {text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}… (${counted(text.length, "character")})` : text}
      </li>
    );
  }
  return (
    <li>
      <button class="value-name" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <Icon name={isOpen ? "down" : "right"} />
        {name}
      </button>
      {Array.isArray(value) && <span class="faint">{counted(value.length, "item")}</span>}
      {isOpen && <ValueTree value={value as object} depth={depth + 1} />}
    </li>
  );
}
