/** Vertices in 3D. */

import type { JSX } from "preact";
import { useCallback, useMemo } from "preact/hooks";
import * as three from "three";
import { boxOf, geometryOf, markers, type Scene, sphereAround } from "./Scene";
import { Viewport } from "./Viewport";

export interface Shape {
  /** Three numbers for each vertex. */
  positions: Float32Array;
  triangles: Uint32Array;
  /** Pairs of vertices. */
  lines: Uint32Array;
  /** Pairs of points: the edges of the view volume. */
  outline?: Float32Array;
  /** From the shape towards the camera, at first. */
  towardsEye: [number, number, number];
}

export type Style = "both" | "solid" | "wire";

interface Props {
  shape: Shape;
  style: Style;
  /** The vertex to mark. */
  selected: number | undefined;
  onPick: (vertex: number) => void;
}

function objectsOf({ positions, triangles, lines, outline }: Shape, style: Style): three.Mesh[] {
  const solid = { flatShading: true, side: three.DoubleSide, polygonOffset: true, polygonOffsetFactor: 1 };
  const wire = { wireframe: true, transparent: true, opacity: style === "wire" ? 0.9 : 0.35 };
  const faces = geometryOf(positions, triangles);
  const dots = new three.PointsMaterial({ color: 0x4c8dff, size: 4, sizeAttenuation: false });
  return [
    style !== "wire" && new three.Mesh(faces, new three.MeshLambertMaterial({ color: 0xa9bddc, ...solid })),
    style !== "solid" &&
      new three.Mesh(faces, new three.MeshBasicMaterial({ color: style === "wire" ? 0x4c8dff : 0x10203c, ...wire })),
    new three.LineSegments(geometryOf(positions, lines), new three.LineBasicMaterial({ color: 0x4c8dff })),
    !triangles.length && new three.Points(geometryOf(positions), dots),
    outline && new three.LineSegments(geometryOf(outline), new three.LineBasicMaterial({ color: 0xf08c3a })),
  ].filter((it) => !!it) as three.Mesh[];
}

export function MeshCanvas({ shape, style, selected, onPick }: Props): JSX.Element {
  const { positions, towardsEye } = shape;
  const focus = useMemo(() => ({ bounds: sphereAround(boxOf(positions)), towardsEye }), [shape]);
  const objects = useCallback(() => objectsOf(shape, style), [shape, style]);
  const marks = useCallback(
    () => (selected === undefined ? [] : [markers(positions.slice(3 * selected, 3 * selected + 3), 0xff5a1f)]),
    [positions, selected],
  );
  const pick = (scene: Scene, event: MouseEvent): void => {
    const vertex = scene.nearestVertex(positions, event);
    if (vertex !== undefined) onPick(vertex);
  };
  return <Viewport label="Mesh" focus={focus} objects={objects} marks={marks} onClick={pick} />;
}
