import type { JSX } from "preact";
import { counted, sizeText } from "../core/format";
import type { Result } from "../core/queries";
import { go } from "../core/route";
import { Card } from "../widgets/Card";
import { type Column, Grid } from "../widgets/Grid";
import { ResourceLink } from "../widgets/links";
import { ROW_HEIGHT } from "../widgets/VirtualList";

type Action = Result<"get_action">;
type Sequence = NonNullable<Action["sequences"]>[number];

const MAX_ROWS_IN_SIGHT = 8;

/** A row for each sub-draw of generated commands, with what its sequence sets. A click shows that one's state. */
export function Sequences({ action, subDraw }: { action: Action; subDraw: number | undefined }): JSX.Element {
  const { sequences = [], sub_draws: draws, group_counts: groups, indirect } = action;
  const owners = sequences.flatMap((it, index) => Array<number>(it.sub_draws?.[1] ?? 0).fill(index));
  const work = (row: number): string => {
    const draw = draws[row];
    return draw ? `${draw.num_indices} × ${counted(draw.num_instances, "instance")}` : sizeText(groups[row] ?? []);
  };
  const ofSequence = (title: string, width: number, cells: (it: Sequence) => JSX.Element[] | undefined): Column[] => {
    const cell = (row: number): JSX.Element[] | undefined => {
      const sequence = sequences[owners[row] ?? 0];
      return sequence && cells(sequence)?.map((it) => <>{it} </>);
    };
    return cell(0)?.length ? [{ title, width, grows: true, cell }] : [];
  };
  const place = (it: { resource_id?: number | null; byte_offset: number }): JSX.Element => (
    <>
      <ResourceLink id={it.resource_id} to={{ offset: it.byte_offset }} /> at {it.byte_offset}
    </>
  );
  const hex = (words: number[]): string => words.map((word) => word.toString(16).padStart(8, "0")).join(" ");
  const columns: Column[] = [
    { title: "Sub-draw", width: 70, isNumeric: true, cell: (row) => row },
    { title: "Sequence", width: 74, isNumeric: true, cell: (row) => owners[row] },
    { title: draws.length ? "Vertices" : "Workgroups", width: 130, cell: work },
    ...ofSequence("Shaders", 110, (it) => it.program_ids?.map((id) => <ResourceLink id={id} />)),
    ...ofSequence("Vertex buffers", 110, (it) => it.vertex_buffers?.map(place)),
    ...ofSequence("Index buffer", 110, (it) => (it.index_buffer ? [place(it.index_buffer)] : [])),
    ...ofSequence("Draws", 110, (it) => (it.indirect ? [place(it.indirect)] : [])),
    ...ofSequence("Pushed", 160, (it) => it.push_constants?.map(({ words }) => <code>{hex(words)}</code>)),
  ];
  const aside = indirect && (
    <span class="faint">
      {counted(sequences.length, "sequence")} in {place(indirect)}
    </span>
  );
  const height = ROW_HEIGHT * (1.5 + Math.min(owners.length, MAX_ROWS_IN_SIGHT));
  return (
    <Card title="Generated commands" aside={aside}>
      <div class="pane" style={{ height: `${height}px` }}>
        <Grid
          label="Sub-draws"
          {...{ columns }}
          count={owners.length}
          selected={subDraw}
          onSelect={(row) => go({ sub_draw: row })}
        />
      </div>
    </Card>
  );
}
