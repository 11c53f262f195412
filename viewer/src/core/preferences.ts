import { effect, type Signal, signal } from "@preact/signals";

/** A setting that the browser remembers. */
export function preference<T>(name: string, initial: T): Signal<T> {
  const stored = localStorage.getItem(`vkreel.${name}`);
  const value = signal(stored === null ? initial : (JSON.parse(stored) as T));
  effect(() => {
    if (value.value === initial) localStorage.removeItem(`vkreel.${name}`);
    else localStorage.setItem(`vkreel.${name}`, JSON.stringify(value.value));
  });
  return value;
}

export const isDark = preference("dark", matchMedia("(prefers-color-scheme: dark)").matches);

effect(() => {
  document.documentElement.style.colorScheme = isDark.value ? "dark" : "light";
});
