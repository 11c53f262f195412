/** An acceleration structure and the rays in it, as objects in 3D. */

import * as three from "three";
import type { GeometryArrays, Ray } from "../../generated/catalogue";
import { numbersOf } from "../core/arrays";
import { seriesColour } from "../core/format";
import type { Result } from "../core/queries";
import { boxOf, type Drawn, geometryOf, markers } from "../mesh/Scene";

const MARKED = 0xff5a1f;
const RAY = 0xe2b93b;
/** Of the corners of a box, in which bit 0 picks the higher x, and so on. */
const BOX_TRIANGLES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];

/** The triangles of one geometry, or its boxes as triangles. */
interface Part {
  positions: Float32Array;
  indices: Uint32Array;
  hasBoxes: boolean;
}

export interface Model {
  meshes: { parts: Part[]; instances: number[]; box: three.Box3 }[];
  /** By instance; -1 for one that is inactive. */
  meshOf: ArrayLike<number>;
  transformOf: (instance: number) => three.Matrix4;
  box: three.Box3;
}

function partOf({ positions, triangles, boxes }: GeometryArrays): Part {
  const [ends, count = 0] = [numbersOf(boxes), boxes.shape[0]];
  if (!count) {
    const indices = Uint32Array.from(numbersOf(triangles));
    return { positions: Float32Array.from(numbersOf(positions)), indices, hasBoxes: false };
  }
  const coordinate = (corner: number, axis: number): number =>
    ends[6 * (corner >> 3) + 3 * ((corner >> axis) & 1) + axis] ?? NaN;
  return {
    positions: Float32Array.from({ length: 24 * count }, (_, at) => coordinate(Math.floor(at / 3), at % 3)),
    indices: Uint32Array.from({ length: 36 * count }, (_, at) => 8 * Math.floor(at / 36) + BOX_TRIANGLES[at % 36]!),
    hasBoxes: true,
  };
}

export function modelOf(geometry: Result<"get_acceleration_geometry">): Model {
  const [meshOf, rows] = [numbersOf(geometry.instance_meshes), numbersOf(geometry.instance_transforms)];
  const transformOf = (instance: number): three.Matrix4 => {
    const own = Array.from({ length: 12 }, (_, at) => rows[12 * instance + at] ?? 0);
    return new three.Matrix4().fromArray([...own, 0, 0, 0, 1]).transpose();
  };
  const meshes = geometry.meshes.map((mesh) => {
    const parts = mesh.geometries.map(partOf);
    const box = parts.reduce((all, it) => all.union(boxOf(it.positions)), new three.Box3());
    return { parts, instances: [] as number[], box };
  });
  const box = new three.Box3();
  for (let instance = 0; instance < meshOf.length; instance++) {
    const mesh = meshes[meshOf[instance] ?? -1];
    mesh?.instances.push(instance);
    const own = mesh?.box.clone().applyMatrix4(transformOf(instance));
    if (own && isFinite(own.min.distanceTo(own.max))) box.union(own);
  }
  return { meshes, meshOf, transformOf, box };
}

/** Each bottom-level structure has a colour. Boxes can be seen through, and with `isClear` all can. */
export function instanceObjects({ meshes, transformOf }: Model, isClear: boolean): Drawn[] {
  return meshes.flatMap(({ parts, instances }, index) =>
    parts.map(({ positions, indices, hasBoxes }) => {
      const clear = (isClear || hasBoxes) && { transparent: true, opacity: 0.4, depthWrite: false };
      const look = { flatShading: true, side: three.DoubleSide, polygonOffset: true, polygonOffsetFactor: 1, ...clear };
      const material = new three.MeshLambertMaterial({ color: seriesColour(index), ...look });
      const drawn = new three.InstancedMesh(geometryOf(positions, indices), material, instances.length);
      drawn.boundingSphere = new three.Sphere(undefined, Infinity);
      instances.forEach((instance, at) => drawn.setMatrixAt(at, transformOf(instance)));
      return drawn;
    }),
  );
}

/** The edges of one instance. */
export function outline({ meshes, meshOf, transformOf }: Model, instance: number | undefined): Drawn[] {
  if (instance === undefined) return [];
  return (meshes[meshOf[instance] ?? -1]?.parts ?? []).map(({ positions, indices }) => {
    const material = new three.MeshBasicMaterial({ color: MARKED, wireframe: true });
    const drawn = new three.Mesh(geometryOf(positions, indices), material);
    drawn.matrixAutoUpdate = false;
    drawn.matrix.copy(transformOf(instance));
    return drawn;
  });
}

function pointOf({ origin, direction }: Ray, t: number): number[] {
  return origin.map((start, axis) => Number(start) + t * Number(direction[axis]));
}

/** From `t_min` to the hit or, for a miss, to `t_max` or past the whole model. */
export function segmentOf(ray: Ray, model: Model): number[] {
  const [origin, direction] = [ray.origin, ray.direction].map((it) => new three.Vector3().fromArray(it.map(Number)));
  const { center, radius } = model.box.getBoundingSphere(new three.Sphere());
  const past = (origin!.distanceTo(center) + Math.max(radius, 1e-3)) / direction!.length();
  const end = Number(ray.hit?.t ?? Math.min(Number(ray.t_max), Number(ray.t_min) + past));
  return [...pointOf(ray, Number(ray.t_min)), ...pointOf(ray, end)];
}

/** All the rays. The chosen one also has a point at its hit, and one where it crosses each instance that it missed. */
export function rayObjects(rays: Ray[], chosen: Ray | undefined, model: Model): Drawn[] {
  const lines = (own: Ray[], color: number): Drawn => {
    const positions = Float32Array.from(own.flatMap((it) => segmentOf(it, model)));
    const material = new three.LineBasicMaterial({ color, depthTest: false, transparent: true });
    return new three.LineSegments(geometryOf(positions), material);
  };
  const others = lines(
    rays.filter((it) => it !== chosen),
    RAY,
  );
  if (!chosen) return [others];
  const crossed = chosen.misses.flatMap(({ t }) => (t == null ? [] : pointOf(chosen, Number(t))));
  const hit = chosen.hit?.position.map(Number) ?? [];
  const points = [markers(Float32Array.from(crossed), 0x8a94a6), markers(Float32Array.from(hit), MARKED)];
  return [others, lines([chosen], MARKED), ...points];
}
