/** A canvas that shows objects in 3D. */

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "../core/hooks";
import { Problem } from "../widgets/Await";
import { type Drawn, type Focus, Scene, type Triple } from "./Scene";

/** The camera is aimed, and the objects are made, whenever a value or a function is another than before. */
interface Props {
  label: string;
  /** It is read once. */
  up?: Triple;
  focus: Focus;
  objects: () => Drawn[];
  /** Those that change more often. */
  marks: () => Drawn[];
  /** Not at the end of a drag. */
  onClick: (scene: Scene, event: MouseEvent) => void;
}

export function Viewport({ label, up = [0, 1, 0], focus, objects, marks, onClick }: Props): JSX.Element {
  const [frame, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const pressed = useRef({ x: 0, y: 0 });
  const { width, height } = useSize(frame);
  const [scene, setScene] = useState<Scene | null | undefined>(undefined);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("webgl2", { antialias: true });
    const made = canvas.current && context ? new Scene(canvas.current, context, up) : null;
    setScene(made);
    return () => [made?.controls, made?.renderer].forEach((it) => it?.dispose());
  }, []);
  useLayoutEffect(() => scene?.aim(focus), [scene, focus]);
  useLayoutEffect(() => scene?.show(objects()), [scene, objects]);
  useLayoutEffect(() => scene?.show(marks()), [scene, marks]);
  useLayoutEffect(() => {
    if (!scene || !height) return;
    scene.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    scene.camera.aspect = width / height;
    scene.camera.updateProjectionMatrix();
    scene.draw();
  });
  const click = (event: MouseEvent): void => {
    const isClick = Math.hypot(event.offsetX - pressed.current.x, event.offsetY - pressed.current.y) < 4;
    if (scene && isClick) onClick(scene, event);
  };
  return (
    <div class="stage" ref={frame}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        onPointerDown={(event) => (pressed.current = { x: event.offsetX, y: event.offsetY })}
        onClick={click}
      />
      {scene === null && <Problem error="This browser has no WebGL 2, which the 3D view needs." />}
      <span class="segments zoom">
        <button onClick={() => scene?.aim(focus)}>Fit</button>
      </span>
    </div>
  );
}
