import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { brief, counted } from "../core/format";
import { useQuery } from "../core/hooks";
import { Await } from "../widgets/Await";
import { channelsOf, type Slice } from "./Texel";

const BUCKETS = 160;

/** Dragging across it chooses the range that is shown. */
export function Histogram(props: { slice: Slice; onRange: (range: [number, number]) => void }): JSX.Element {
  const start = useRef(0);
  const along = (event: PointerEvent): number => event.offsetX / (event.currentTarget as Element).clientWidth;
  return (
    <div class="histogram">
      <Await pending={useQuery("get_texture_stats", { ...props.slice, buckets: BUCKETS })} doing="Counting">
        {({ histogram, format, min, max, mean, ...stats }) => {
          const letters = channelsOf(format) as (keyof typeof min)[];
          const [low = 0, high = 1] = histogram?.range.map(Number) ?? [];
          const counts = (letter: string): number[] => histogram?.counts["rgba".indexOf(letter)] ?? [];
          const top = Math.log1p(Math.max(1, ...letters.flatMap(counts)));
          const choose = (end: number): void => {
            const at = (share: number): number => +(low + share * (high - low)).toPrecision(4);
            const [from, to] = [at(Math.min(start.current, end)), at(Math.max(start.current, end))];
            if (Math.abs(end - start.current) > 0.01 && from < to) props.onRange([from, to]);
          };
          const odd = { NaN: stats.nan_count, infinite: stats.inf_count, negative: stats.negative_count };
          return (
            <>
              <figure
                title="Counts on a logarithmic scale. Drag across it to choose the range."
                onPointerDown={(event) => (start.current = along(event))}
                onPointerUp={(event) => choose(along(event))}
              >
                <svg viewBox={`0 0 ${BUCKETS} 1`} preserveAspectRatio="none" role="img" aria-label="Histogram">
                  {letters.map((letter) => (
                    <path
                      class={`channel-${letter}`}
                      d={`M0,1${counts(letter)
                        .map((count) => `V${1 - Math.log1p(count) / top}h1`)
                        .join("")}V1`}
                    />
                  ))}
                </svg>
                <figcaption>
                  <span>{brief(low)}</span>
                  {Object.entries(odd).map(([kind, n]) => n > 0 && <b>{counted(n, `${kind} value`)}</b>)}
                  <span>{brief(high)}</span>
                </figcaption>
              </figure>
              <table class="mono">
                {Object.entries({ min, mean, max }).map(([name, values]) => (
                  <tr>
                    <th>{name}</th>
                    {letters.map((letter) => (
                      <td class={`channel-${letter}`}>{brief(values[letter])}</td>
                    ))}
                  </tr>
                ))}
              </table>
            </>
          );
        }}
      </Await>
    </div>
  );
}
