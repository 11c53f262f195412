import { expect } from "@playwright/test";
import { type Step, variablesAt } from "../src/shader/run";
import { openView, settle, test } from "./support";

const rows = (name: string) => `[role=list][aria-label=${name}] [role=listitem]`;

test("a pointer is followed from the constants to its buffer, and on from there", async ({ page, sandbox, view }) => {
  const file = sandbox.capture(["device-addresses", "--frames", "1"]);
  const [dispatch] = sandbox.inspect<{ matches: { event_id: number }[] }>(
    file,
    "search-actions --flags Dispatch",
  ).matches;
  await view([file], `event=${dispatch?.event_id}&view=pipeline`);
  await page.getByRole("link", { name: "table+0" }).click();
  await page.getByRole("list", { name: "Rows" }).getByRole("link", { name: "input+16384" }).click();
  await expect(page.getByText("4,096 rows")).toBeVisible();
  await page.getByLabel("Layout").fill("uint a, b[2];\nvec5 c;");
  await page.keyboard.press("Enter");
  await expect(page.getByText("line 2: 'vec5' is not")).toBeVisible();
  await page.getByLabel("Read as").selectOption("float16");
  await expect(page.getByText("value[7]")).toBeVisible();
});

test("a geometry shader is debugged, and an edit of it prints", async ({ page, sandbox, view }) => {
  const file = sandbox.capture(["staged-vertices", "--frames", "1"]);
  const [draw] = sandbox.inspect<{ matches: { event_id: number }[] }>(file, "search-actions --flags Drawcall").matches;
  await view([file], `event=${draw?.event_id}&view=shader&stage=geometry`);
  await settle(page);
  await page.getByRole("link", { name: "Debug" }).click();
  await page.getByLabel("Invocation").fill("1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("table", { name: "Outputs" })).toContainText("(2, 0, 1, 1), (3, 0, 1, 1)");
  await page.getByLabel("Draw", { exact: true }).fill("1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("table", { name: "Outputs" })).toContainText("(102, 0, 1, 1), (103, 0, 1, 1)");

  await page.getByRole("link", { name: "Edit shader" }).click();
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(`#version 460
#extension GL_EXT_debug_printf : require
layout(triangles) in; layout(line_strip, max_vertices = 2) out;
void main() { debugPrintfEXT("<b>%.0f</b>", gl_in[0].gl_Position.x); }`);
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.locator(rows("Prints")).first()).toContainText("<b>");
  await openView(page, "Mesh");
});

test("a write to a whole variable outdates those to its parts", () => {
  const names = ["p.sum.x", "p.list[1]", "pair", "p", "p.depth"];
  const steps = names.map((variable) => ({ variable, is_assignment: true, function: "main" }) as Step);
  expect(variablesAt(steps, 4).map((at) => names[at])).toEqual(["p.depth", "p", "pair"]);
});
