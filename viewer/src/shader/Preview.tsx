import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useFlip, usePicture } from "../texture/pictures";
import { type Camera, Stage } from "../texture/Stage";
import { Problem } from "../widgets/Await";

export function Preview(props: {
  title: string;
  args: Parameters<typeof usePicture>[0];
  marked?: { x: number; y: number };
}): JSX.Element {
  const camera = useSignal<Camera | null>(null);
  const { data, error, isLoading, retry } = usePicture(props.args);
  const flipsY = useFlip(data?.resource_id);
  return (
    <Stage
      label={props.title}
      layers={[data?.bitmap]}
      {...{ camera }}
      marked={props.marked}
      flipsY={flipsY.value}
      isBusy={isLoading}
    >
      <span class="caption">{props.title}</span>
      {error !== undefined && <Problem error={error} retry={retry} />}
    </Stage>
  );
}
