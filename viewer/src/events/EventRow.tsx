import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { switchesOver, toggle } from "../core/experiments";
import { counted, milliseconds } from "../core/format";
import { Icon } from "../widgets/Icon";
import type { Timings } from "./timings";
import { runsShaders, type Tree } from "./tree";

interface Props {
  tree: Tree;
  node: number;
  isOpen: boolean;
  isSelected: boolean;
  timings: Timings | undefined;
  onSelect: () => void;
  onFold: () => void;
}

export function EventRow({ tree, node, isOpen, isSelected, timings, onSelect, onFold }: Props): JSX.Element {
  const [kind, name, isBranch] = [tree.kindOf(node), tree.nameOf(node), tree.isBranch(node)];
  const depth = tree.ancestorsOf(node).length;
  const [isHovered, setIsHovered] = useState(false);
  const draws = tree.drawsUnder(node);
  const span = tree.span(node, runsShaders);
  const isOff = !!span && switchesOver(...span).length > 0;
  const time = timings?.between(node, tree.endOf(node)) ?? 0;
  const share = timings ? time / (isBranch ? timings.between(0, tree.size) : timings.longestAction) : 0;
  const only = (action: () => void) => (event: Event) => (event.stopPropagation(), action());
  return (
    <div
      role="treeitem"
      class={`event-row kind-${kind} ${isOff ? "is-off" : ""}`}
      aria-level={depth + 1}
      aria-selected={isSelected}
      aria-expanded={isBranch ? isOpen : undefined}
      title={name}
      onClick={onSelect}
      onDblClick={onFold}
      onPointerEnter={() => setIsHovered(true)}
      onPointerLeave={() => setIsHovered(false)}
    >
      <span class="event-id">{tree.eventOf(node)}</span>
      <span class="twisty" style={{ marginLeft: `${depth * 12}px` }} onClick={isBranch ? only(onFold) : undefined}>
        {isBranch && <Icon name={isOpen ? "down" : "right"} />}
      </span>
      <Icon name={kind} />
      <span class="event-name">{kind === "label" || kind === "pass" ? name : name.replace(/^vk(Cmd)?/, "")}</span>
      {isBranch && !timings && draws > 0 && (
        <span class="count" title={counted(draws, "draw")}>
          {draws.toLocaleString("en")}
        </span>
      )}
      {span && (isOff || isHovered) && (
        <button
          class="plain switch"
          tabIndex={-1}
          aria-label={isOff ? "Switch on" : "Switch off"}
          title={isOff ? "Switch on (X)" : "Switch off (X)"}
          onClick={only(() => toggle(...span))}
        >
          <Icon name={isOff ? "hidden" : "eye"} />
        </button>
      )}
      {timings && (
        <span class="time" style={{ "--share": `${(100 * share || 0).toFixed(1)}%` }}>
          {time > 0 && milliseconds(time)}
        </span>
      )}
    </div>
  );
}
