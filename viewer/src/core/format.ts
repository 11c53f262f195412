/** Numbers and names as people read them. */

/** The fewest digits that give the same 32-bit float again. */
export function exact(value: unknown): string {
  if (typeof value !== "number" || Number.isSafeInteger(value) || !isFinite(value) || Math.fround(value) !== value)
    return String(value);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const short = Number(value.toPrecision(digits));
  return Math.abs(short) < 1e-3 ? short.toExponential() : String(short);
}

/** A few digits, for tables. */
export function brief(value: unknown): string {
  if (typeof value !== "number" || !Number.isFinite(value)) return String(value);
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value);
  return Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7 ? value.toExponential(2) : String(+value.toPrecision(5));
}

/** A scalar, a vector, a matrix or a struct on one line. */
export function valueText(value: unknown, scalar: (value: unknown) => string = brief): string {
  if (value == null) return "–";
  if (typeof value !== "object") return scalar(value);
  const parts = Object.values(value);
  const text = (part: unknown): string =>
    typeof part === "object" && part ? `(${valueText(part, scalar)})` : valueText(part, scalar);
  return parts.map(text).join(", ");
}

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, Math.abs(count))) / 10));
  return `${power ? +(count / 1024 ** power).toPrecision(4).slice(0, 5) : count} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function milliseconds(value: number): string {
  if (value < 1) return `${(value * 1000).toFixed(value < 0.01 ? 1 : 0)} µs`;
  return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ms`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** `depth_bias` and `DepthBias` both become "Depth bias". */
export function words(name: string): string {
  const spaced = name.replaceAll("_", " ").replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1).toLowerCase();
}

export function sizeText(size: readonly number[]): string {
  return size.join("×");
}

/** Colours that can be told apart, on light and on dark. */
export function seriesColour(index: number): string {
  const colours = ["#4c8dff", "#f08c3a", "#2fb380", "#c268e0", "#e2b93b", "#2bb5cf", "#ec6089", "#8fae3c", "#8b83f2"];
  return colours[index % colours.length] ?? "";
}
