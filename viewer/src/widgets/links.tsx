import type { ComponentChildren, JSX } from "preact";
import { useFrame } from "../core/frame";
import { type Changes, go, hrefOf } from "../core/route";

/** From here on, ids are of the views and samplers that descriptors in heaps stand for. */
const FIRST_HEAP_ID = 2 ** 52;

export function Link(props: { to: Changes; title?: string; class?: string; children: ComponentChildren }): JSX.Element {
  const follow = (event: MouseEvent): void => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(props.to);
  };
  return (
    <a href={hrefOf(props.to)} title={props.title} class={props.class} onClick={follow}>
      {props.children}
    </a>
  );
}

/** An event's id and, if it is an action, its name. */
export function EventLink({ event, to }: { event: number; to?: Changes }): JSX.Element {
  const { tree } = useFrame();
  const node = tree.nodeOf(event);
  return (
    <Link to={{ event, ...to }} title={tree.pathOf(node)}>
      <span class="event-id">{event}</span> {tree.eventOf(node) === event && tree.nameOf(node)}
    </Link>
  );
}

/** Opens an image as a picture, a buffer as a table, and any other object among the resources. */
export function ResourceLink({ id, to }: { id: number | null | undefined; to?: Changes }): JSX.Element {
  const { objects } = useFrame();
  if (!id) return <span class="faint">none</span>;
  const entry = objects.all.get(id);
  const place: Changes = objects.textures.has(id)
    ? { view: "texture", image: id }
    : entry?.type === "BUFFER"
      ? { view: "buffer", buffer: id }
      : { view: "resources", object: id };
  return (
    <Link to={{ ...place, ...to }} title={`Resource ${id}`}>
      {entry?.name ?? (id >= FIRST_HEAP_ID ? "Described in a heap" : `Resource ${id}`)}
    </Link>
  );
}
