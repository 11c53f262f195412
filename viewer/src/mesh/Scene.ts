/** A camera that orbits, with its light. */

import * as three from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export type Triple = [number, number, number];
export type Drawn = three.Mesh | three.Points | three.LineSegments;

/** What the camera looks at first. */
export interface Focus {
  bounds: three.Sphere;
  /** From there towards the camera. */
  towardsEye: Triple;
}

const FIELD_OF_VIEW = 35;
const PICK_DISTANCE = 12;

export function geometryOf(positions: Float32Array, indices?: Uint32Array): three.BufferGeometry {
  const geometry = new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(positions, 3));
  // Nothing is culled or sorted, so bounds that a NaN would spoil are never needed.
  geometry.boundingSphere = new three.Sphere(undefined, Infinity);
  return indices ? geometry.setIndex(new three.BufferAttribute(indices, 1)) : geometry;
}

/** Of the points that are finite. */
export function boxOf(positions: ArrayLike<number>): three.Box3 {
  const [box, point] = [new three.Box3(), new three.Vector3()];
  for (let at = 0; at < positions.length; at += 3) {
    if (isFinite(point.fromArray(positions, at).lengthSq())) box.expandByPoint(point);
  }
  return box;
}

/** It is never empty. */
export function sphereAround(box: three.Box3): three.Sphere {
  const sphere = box.getBoundingSphere(new three.Sphere());
  return sphere.set(sphere.center, sphere.radius > 0 ? sphere.radius : 1);
}

/** Points that show through whatever is in front of them. */
export function markers(positions: Float32Array, color: number): three.Points {
  const look = { color, size: 10, sizeAttenuation: false, depthTest: false, transparent: true };
  return new three.Points(geometryOf(positions), new three.PointsMaterial(look));
}

export class Scene {
  readonly camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
  readonly renderer: three.WebGLRenderer;
  readonly controls: OrbitControls;
  readonly world = new three.Scene();

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext, up: Triple) {
    this.renderer = new three.WebGLRenderer({ canvas, context, alpha: true });
    this.camera.up.set(...up);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", this.draw);
    const lamp = new three.DirectionalLight(0xffffff, 2.2);
    lamp.position.set(0.4, 0.7, 1);
    this.world.add(this.camera.add(lamp, lamp.target), new three.AmbientLight(0xffffff, 0.7));
  }

  draw = (): void => this.renderer.render(this.world, this.camera);

  aim({ bounds: { center, radius }, towardsEye }: Focus): void {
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
  show(objects: Drawn[]): () => void {
    objects.forEach((object) => this.world.add(object));
    return () => {
      for (const object of objects) {
        this.world.remove(object);
        [object.geometry, object.material].flat().forEach((it) => it.dispose());
        if (object instanceof three.InstancedMesh) object.dispose();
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

  /** From the camera through the pointer. */
  lineAt({ offsetX, offsetY }: MouseEvent): { origin: Triple; direction: Triple } {
    const [caster, { clientWidth: width, clientHeight: height }] = [new three.Raycaster(), this.renderer.domElement];
    caster.setFromCamera(new three.Vector2((2 * offsetX) / width - 1, 1 - (2 * offsetY) / height), this.camera);
    return { origin: caster.ray.origin.toArray(), direction: caster.ray.direction.toArray() };
  }
}
