import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Arguments, ask, keyOf, type Options, type QueryName, type Result } from "./queries";

/** An answer on its way. Until it comes, `data` is the one before, so that views do not flicker. */
export interface Pending<T> {
  data?: T;
  error?: unknown;
  isLoading: boolean;
  retry: () => void;
}

/** Runs `work` whenever `key` changes, unless that is null. */
export function useWork<T>(key: string | null, work: (signal: AbortSignal) => Promise<T>): Pending<T> {
  const [attempt, setAttempt] = useState(0);
  const [done, setDone] = useState<{ tag?: string; data?: T; error?: unknown }>({});
  const tag = `${attempt} ${key}`;
  useLayoutEffect(() => {
    if (key === null) return setDone({});
    const controller = new AbortController();
    work(controller.signal).then(
      (data) => controller.signal.aborted || setDone({ tag, data }),
      (error: unknown) => controller.signal.aborted || setDone({ tag, error }),
    );
    return () => controller.abort();
  }, [tag]);
  const retry = (): void => setAttempt(attempt + 1);
  if (key === null) return { isLoading: false, retry };
  const isLoading = done.tag !== tag;
  return { data: done.data, error: isLoading ? undefined : done.error, isLoading, retry };
}

/** Asks nothing while `args` is null or false. */
export function useQuery<Name extends QueryName>(
  name: Name,
  args: Arguments<Name> | null | false,
  options: Options = {},
): Pending<Result<Name>> {
  return useWork(args ? keyOf(name, args, options) : null, (signal) => ask(name, args as never, options, signal));
}

/** The answer to the present question alone. */
export function fresh<T>(pending: Pending<T>): T | undefined {
  return pending.isLoading ? undefined : pending.data;
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = (): void => setSize({ width: target.clientWidth, height: target.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Whether the element is on the screen. */
export function useIsVisible(element: RefObject<Element | null>): boolean {
  const [isVisible, setIsVisible] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setIsVisible(entries.at(-1)?.isIntersecting ?? false));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return isVisible;
}

/** Shortcuts, by `KeyboardEvent.key`, for while the user is not typing. */
export function useKeys(handlers: Record<string, (event: KeyboardEvent) => void>): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const typing = "input:not([type=checkbox]), select, textarea, [contenteditable=true]";
      const isTyping = event.target instanceof Element && event.target.closest(typing);
      const handler = handlers[event.key];
      if (!handler || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      handler(event);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}
