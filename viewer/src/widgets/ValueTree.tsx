import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted, exact, valueText } from "../core/format";
import { useFrame } from "../core/frame";
import { Icon } from "./Icon";
import { ResourceLink } from "./links";

const LONGEST_TEXT = 400;
const FIRST_ENTRIES = 100;

const isLeaf = (value: unknown): boolean =>
  typeof value !== "object" ||
  value === null ||
  (Array.isArray(value) && value.length <= 16 && value.every((item) => typeof item !== "object"));

/** The types of handle whose members Vulkan does not name after them. */
const OTHER_NAMES: Record<string, RegExp> = {
  PIPELINE_LAYOUT: /^layout$/,
  DESCRIPTOR_SET_LAYOUT: /SetLayouts$/,
  DESCRIPTOR_SET: /^(src|dst)Set$/,
  DEVICE_MEMORY: /^memory$/,
  IMAGE_VIEW: /^pAttachments$/,
  SHADER_MODULE: /^module$/,
};

/** Handles arrive as plain ids. A number is one if its member is named after the type of the object with that id. */
function namesType(member: string, type: string): boolean {
  const noun = type.replace(/_(KHR|EXT|NV)$/, "").replaceAll("_", "");
  return new RegExp(`${noun}s?$`, "i").test(member) || !!OTHER_NAMES[type]?.test(member);
}

/** A call's arguments. */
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
  const [isOpen, setIsOpen] = useState(depth < 4);
  const { objects } = useFrame();
  const isHandle = (id: unknown): id is number =>
    typeof id === "number" && namesType(name, objects.all.get(id)?.type ?? "none");
  const handles = [value].flat();
  if (handles.length > 0 && handles.length <= FIRST_ENTRIES && handles.every(isHandle)) {
    return (
      <li>
        <span class="value-name">{name}</span>
        {handles.map((id, index) => [index > 0 && ", ", <ResourceLink id={id} />])}
      </li>
    );
  }
  if (isLeaf(value)) {
    const text = value === null ? "null" : valueText(value, exact) || (Array.isArray(value) ? "none" : '""');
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
