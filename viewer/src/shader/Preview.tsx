import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { PictureProblem, useFlip, usePicture } from "../texture/pictures";
import { type Camera, Stage } from "../texture/Stage";

export function Preview(props: {
  title: string;
  args: Parameters<typeof usePicture>[0];
  marked?: { x: number; y: number };
}): JSX.Element {
  const camera = useSignal<Camera | null>(null);
  const loading = usePicture(props.args);
  const { data, error, isLoading } = loading;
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
      {error !== undefined && <PictureProblem pending={loading} isDefault={!props.args?.resource_id} />}
    </Stage>
  );
}
