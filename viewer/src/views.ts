import type { FunctionComponent } from "preact";
import { CallView } from "./call/CallView";
import { CompareView } from "./compare/CompareView";
import { KernelsView } from "./kernels/KernelsView";
import { MemoryView } from "./memory/MemoryView";
import { MeshView } from "./mesh/MeshView";
import { PassesView } from "./passes/PassesView";
import { PipelineView } from "./pipeline/PipelineView";
import { RaysView } from "./rays/RaysView";
import { ReportView } from "./report/ReportView";
import { BufferView } from "./resources/BufferView";
import { ResourcesView } from "./resources/ResourcesView";
import { ShaderView } from "./shader/ShaderView";
import { TextureView } from "./texture/TextureView";

/** By their names in the address. The first ten have the digit keys. */
export const VIEWS: [name: string, view: FunctionComponent][] = [
  ["texture", TextureView],
  ["pipeline", PipelineView],
  ["shader", ShaderView],
  ["mesh", MeshView],
  ["buffer", BufferView],
  ["call", CallView],
  ["passes", PassesView],
  ["resources", ResourcesView],
  ["report", ReportView],
  ["memory", MemoryView],
  ["compare", CompareView],
  ["rays", RaysView],
  ["kernels", KernelsView],
];
