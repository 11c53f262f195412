/** Vertices in 3D. */

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import * as three from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { useSize } from "../core/hooks";
import { Problem } from "../widgets/Await";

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

const FIELD_OF_VIEW = 35;
const PICK_DISTANCE = 12;

function geometryOf(positions: Float32Array, indices?: Uint32Array): three.BufferGeometry {
  const geometry = new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(positions, 3));
  // Nothing is culled or sorted, so bounds that a NaN would spoil are never needed.
  geometry.boundingSphere = new three.Sphere(undefined, Infinity);
  return indices ? geometry.setIndex(new three.BufferAttribute(indices, 1)) : geometry;
}

function boundsOf(positions: Float32Array): three.Sphere {
  const [box, point] = [new three.Box3(), new three.Vector3()];
  for (let at = 0; at < positions.length; at += 3) {
    if (isFinite(point.fromArray(positions, at).lengthSq())) box.expandByPoint(point);
  }
  const sphere = box.getBoundingSphere(new three.Sphere());
  return sphere.set(sphere.center, sphere.radius > 0 ? sphere.radius : 1);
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

class Scene {
  readonly camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
  readonly renderer: three.WebGLRenderer;
  readonly controls: OrbitControls;
  readonly world = new three.Scene();

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.renderer = new three.WebGLRenderer({ canvas, context, alpha: true });
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", this.draw);
    const lamp = new three.DirectionalLight(0xffffff, 2.2);
    lamp.position.set(0.4, 0.7, 1);
    this.world.add(this.camera.add(lamp, lamp.target), new three.AmbientLight(0xffffff, 0.7));
  }

  draw = (): void => this.renderer.render(this.world, this.camera);

  aim({ positions, towardsEye }: Shape): void {
    const { center, radius } = boundsOf(positions);
    const distance = (0.9 * radius) / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
    this.camera.position
      .set(...towardsEye)
      .setLength(distance)
      .add(center);
    [this.camera.near, this.camera.far] = [radius / 100, radius * 1000];
    this.camera.updateProjectionMatrix();
    this.controls.target.copy(center);
    this.controls.update();
  }

  /** Gives the function that takes them away again. */
  show(objects: (three.Mesh | three.Points)[]): () => void {
    objects.forEach((object) => this.world.add(object));
    return () => {
      for (const object of objects) {
        this.world.remove(object);
        [object.geometry, object.material].flat().forEach((it) => it.dispose());
      }
    };
  }

  nearestVertex(positions: Float32Array, { offsetX, offsetY }: MouseEvent): number | undefined {
    const [point, { clientWidth: width, clientHeight: height }] = [new three.Vector3(), this.renderer.domElement];
    let best: { vertex?: number; distance: number } = { distance: PICK_DISTANCE };
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      const { x, y, z } = point.fromArray(positions, 3 * vertex).project(this.camera);
      const distance = Math.hypot(((x + 1) * width) / 2 - offsetX, ((1 - y) * height) / 2 - offsetY);
      if (Math.abs(z) <= 1 && distance < best.distance) best = { vertex, distance };
    }
    return best.vertex;
  }
}

export function MeshCanvas({ shape, style, selected, onPick }: Props): JSX.Element {
  const [frame, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const pressed = useRef({ x: 0, y: 0 });
  const { width, height } = useSize(frame);
  const [scene, setScene] = useState<Scene | null | undefined>(undefined);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("webgl2", { antialias: true });
    const made = canvas.current && context ? new Scene(canvas.current, context) : null;
    setScene(made);
    return () => [made?.controls, made?.renderer].forEach((it) => it?.dispose());
  }, []);
  useLayoutEffect(() => scene?.aim(shape), [scene, shape]);
  useLayoutEffect(() => scene?.show(objectsOf(shape, style)), [scene, shape, style]);
  useLayoutEffect(() => {
    if (selected === undefined) return;
    const material = new three.PointsMaterial({
      color: 0xff5a1f,
      size: 10,
      sizeAttenuation: false,
      depthTest: false,
      transparent: true,
    });
    return scene?.show([new three.Points(geometryOf(shape.positions.slice(3 * selected, 3 * selected + 3)), material)]);
  }, [scene, shape, selected]);
  useLayoutEffect(() => {
    if (!scene || !height) return;
    scene.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    scene.camera.aspect = width / height;
    scene.camera.updateProjectionMatrix();
    scene.draw();
  });
  const pick = (event: MouseEvent): void => {
    const isClick = Math.hypot(event.offsetX - pressed.current.x, event.offsetY - pressed.current.y) < 4;
    const vertex = isClick ? scene?.nearestVertex(shape.positions, event) : undefined;
    if (vertex !== undefined) onPick(vertex);
  };
  return (
    <div class="stage" ref={frame}>
      <canvas
        ref={canvas}
        role="img"
        aria-label="Mesh"
        onPointerDown={(event) => (pressed.current = { x: event.offsetX, y: event.offsetY })}
        onClick={pick}
      />
      {scene === null && <Problem error="This browser has no WebGL 2, which the 3D view needs." />}
      <span class="segments zoom">
        <button onClick={() => scene?.aim(shape)}>Fit</button>
      </span>
    </div>
  );
}
