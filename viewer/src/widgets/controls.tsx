import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { Icon, type IconName } from "./Icon";

export function IconButton(props: {
  icon: IconName;
  label: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}): JSX.Element {
  const { icon, label, pressed, disabled, onClick } = props;
  return (
    <button class="plain" title={label} aria-label={label} aria-pressed={pressed} disabled={disabled} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T | undefined;
  options: readonly (readonly [T, string])[];
  onChange: (value: T) => void;
}

/** A row of buttons, of which one is down. */
export function Segments<T>({ label, value, options, onChange }: ChoiceProps<T>): JSX.Element {
  return (
    <span class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </span>
  );
}

export function Choice<T>({ label, value, options, onChange }: ChoiceProps<T>): JSX.Element {
  const choose = (select: HTMLSelectElement): void => {
    const chosen = options[select.selectedIndex];
    if (chosen) onChange(chosen[0]);
    // The arrow keys go back to the events.
    if (!select.matches(":focus-visible")) select.blur();
  };
  const index = options.findIndex(([option]) => option === value);
  return (
    <select aria-label={label} title={label} value={index} onChange={(event) => choose(event.currentTarget)}>
      {options.map(([, text], index) => (
        <option value={index}>{text}</option>
      ))}
    </select>
  );
}

/** A whole number from 0, which is reported once it has been typed in full. */
export function Whole(props: {
  label: string;
  value: number;
  max?: number;
  onChange: (value: number) => void;
}): JSX.Element {
  const { label, value, max, onChange } = props;
  const commit = (typed: number): void => onChange(Math.max(0, Math.min(Math.floor(typed || 0), max ?? Infinity)));
  return (
    <label>
      {label}
      <input
        type="number"
        min={0}
        max={max}
        key={value}
        defaultValue={value}
        onChange={(event) => commit(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

/** The edge between two panes. Dragging it right adds `direction` times the distance to `width`. */
export function Splitter({ width, direction }: { width: Signal<number>; direction: 1 | -1 }): JSX.Element {
  return (
    <div
      class="splitter"
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        width.value = Math.max(160, Math.min(innerWidth / 2, width.value + direction * event.movementX));
      }}
    />
  );
}
