import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "../core/hooks";

export const ROW_HEIGHT = 22;
const SPARE_ROWS = 6;
/** Browsers cannot lay out anything much taller. A longer list scrolls by more than a pixel for each. */
const MAX_HEIGHT = 15e6;

interface Props {
  count: number;
  /** The row to keep in sight. */
  focus?: number;
  /** A row that stays on top. */
  header?: ComponentChildren;
  label: string;
  role?: "tree" | "list";
  row: (index: number) => ComponentChildren;
}

/** A list that holds only the rows in sight. */
export function VirtualList({ count, focus, header, label, role = "list", row }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const height = useSize(element).height - (header ? ROW_HEIGHT : 0);
  const [scrolled, setScrolled] = useState(0);
  const total = Math.min(count * ROW_HEIGHT, MAX_HEIGHT);
  const ratio = total < MAX_HEIGHT ? 1 : (count * ROW_HEIGHT - height) / (total - height);
  useLayoutEffect(() => {
    const list = element.current;
    if (!list || focus === undefined || focus < 0 || height <= 0) return;
    const [top, wanted] = [list.scrollTop * ratio, focus * ROW_HEIGHT];
    const nearest = Math.max(wanted + ROW_HEIGHT - height, Math.min(top, wanted));
    if (nearest !== top)
      list.scrollTop = (Math.abs(nearest - top) > height / 2 ? wanted - height / 2 : nearest) / ratio;
    setScrolled(list.scrollTop);
  }, [focus, height]);

  const top = Math.max(0, Math.min(scrolled, total - height));
  const first = Math.max(0, Math.floor((top * ratio) / ROW_HEIGHT) - SPARE_ROWS);
  const length = Math.max(0, Math.min(count - first, Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS));
  return (
    <div class="list" ref={element} onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}>
      {header}
      <div class="list-rows" style={{ height: `${total}px` }}>
        <div role={role} aria-label={label} style={{ translate: `0 ${first * ROW_HEIGHT - top * (ratio - 1)}px` }}>
          {Array.from({ length }, (_, index) => row(first + index))}
        </div>
      </div>
    </div>
  );
}
