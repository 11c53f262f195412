import type { ComponentChildren, JSX } from "preact";
import type { Pending } from "../core/hooks";
import { Failure, messageOf } from "../core/http";

export function Problem({ error, retry }: { error: unknown; retry?: () => void }): JSX.Element {
  const isPassing = error instanceof Failure && error.kind !== "usage";
  return (
    <p class="problem" role="status">
      {messageOf(error)} {isPassing && retry && <button onClick={retry}>Try again</button>}
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Notes({ notes }: { notes?: readonly string[] }): JSX.Element {
  return (
    <>
      {notes?.map((note) => (
        <p class="note">{messageOf(note)}</p>
      ))}
    </>
  );
}

/** Shows an answer, or why there is none. An outdated answer fades while the next is on its way. */
export function Await<T>(props: {
  pending: Pending<T>;
  doing?: string;
  children: (data: T) => ComponentChildren;
}): JSX.Element {
  const { data, error, isLoading, retry } = props.pending;
  if (error) return <Problem error={error} retry={retry} />;
  if (data === undefined) return <p class="empty waiting">{isLoading && `${props.doing ?? "Loading"}…`}</p>;
  return (
    <div class="answer" aria-busy={isLoading}>
      {props.children(data)}
    </div>
  );
}
