import type { ComponentChildren, JSX } from "preact";
import { VirtualList } from "./VirtualList";

export interface Column {
  title: string;
  /** In pixels. */
  width: number;
  /** Whether it takes spare room. */
  grows?: boolean;
  isNumeric?: boolean;
  onSort?: () => void;
  cell: (row: number) => ComponentChildren;
}

interface Props {
  label: string;
  columns: Column[];
  count: number;
  selected?: number;
  onSelect?: (row: number) => void;
}

/** A table of any length. */
export function Grid({ label, columns, count, selected, onSelect }: Props): JSX.Element {
  const track = ({ width, grows }: Column): string => (grows ? `minmax(${width}px, 1fr)` : `${width}px`);
  const style = {
    gridTemplateColumns: columns.map(track).join(" "),
    minWidth: `${columns.reduce((sum, column) => sum + column.width, 0)}px`,
  };
  const header = (
    <div class="grid-row grid-header" style={style}>
      {columns.map(({ title, isNumeric, onSort }) => (
        <span class={`${isNumeric ? "numeric" : ""} ${onSort ? "clickable" : ""}`} title={title} onClick={onSort}>
          {title}
        </span>
      ))}
    </div>
  );
  const row = (index: number): JSX.Element => (
    <div
      role="listitem"
      class={`grid-row ${onSelect ? "clickable" : ""}`}
      aria-current={index === selected}
      style={style}
      onClick={() => onSelect?.(index)}
    >
      {columns.map(({ cell, isNumeric }) => (
        <span class={isNumeric ? "numeric" : undefined}>{cell(index)}</span>
      ))}
    </div>
  );
  return <VirtualList label={label} count={count} focus={selected} header={header} row={row} />;
}
