import { expect } from "@playwright/test";
import { colourAt, DEMO, openView, placeOf, settle, test } from "./support";

test("from a draw to a pixel, its history, its shader's run, and an edit", async ({ page, sandbox, view }) => {
  const file = sandbox.capture(DEMO);
  const { matches } = sandbox.inspect<{ matches: { event_id: number }[] }>(file, "find-draws --filter floor");
  const event = matches[0]!.event_id;
  await view([file]);
  await settle(page);

  await page.keyboard.press("/");
  await page.keyboard.type("floor\n");
  await expect(page.getByRole("treeitem", { selected: true })).toHaveText(`${event}DrawIndexed(96, 1)`);
  await settle(page);

  const picture = page.getByRole("img", { name: "Picture" });
  const position = await placeOf(picture, [30, 100], [192, 108]);
  const { rgba } = sandbox.inspect<{ rgba: object }>(file, `pick-pixel --x 30 --y 100 --event-id ${event}`);
  const floats = (values: unknown[]) => values.map((value) => Math.fround(Number(value)));
  await picture.hover({ position });
  const hovered = page.getByLabel("Pixel under the cursor").locator("[class^=channel-]");
  await expect.poll(async () => floats(await hovered.allTextContents())).toEqual(floats(Object.values(rgba)));
  await picture.click({ position });
  const picked = page.getByLabel("Value").locator("[class^=channel-]");
  await expect.poll(async () => floats(await picked.allTextContents())).toEqual(floats(Object.values(rgba)));

  await page.getByRole("button", { name: "Trace" }).click();
  await expect(page.getByRole("list", { name: "Trace" })).toContainText("scene.color at 30, 100");
  await page.getByRole("button", { name: "History" }).click();
  const history = page.getByRole("list", { name: "History" }).getByRole("listitem");
  await expect(history.first()).toContainText("Clear");
  await expect(history.last()).toContainText(`${event} vkCmdDrawIndexed`);
  await history.last().getByRole("link", { name: "Debug" }).click();

  await page.getByRole("button", { name: "First line" }).click();
  const line = page.locator(".line-current");
  await expect(line).toContainText("vec4 texel = texture(albedoMap, surfaceUv);");
  await page.keyboard.press("n");
  await expect(line).toContainText("vec3 albedo = texel.rgb * material.tint;");
  await page.keyboard.press("n");
  // The floor is level.
  await expect(line).toHaveAttribute("data-remark", "normal = 0, 1, 0");
  await page.keyboard.press("p");
  await expect(page.getByRole("table", { name: "Variables of main" }).getByRole("rowheader")).toHaveText([
    "albedo",
    "texel",
  ]);

  await page.getByRole("link", { name: "Edit shader" }).click();
  await settle(page);
  const preview = page.getByRole("img", { name: "After this event" });
  const place = await placeOf(preview, [30, 100], [192, 108]);
  const original = await colourAt(preview, place);
  const write = async (body: string) => {
    await page.getByLabel("Shader text").press("Control+a");
    await page.keyboard.insertText(`#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { ${body} }`);
    await page.keyboard.press("Control+Enter");
  };
  await write("color = green;");
  await expect(page.getByText(/^Line 3: .*green/)).toBeVisible();
  await write("color = vec4(0, 1, 0, 1);");
  await expect.poll(() => colourAt(preview, place)).toEqual([0, 255, 0]);
  // The edit can be debugged in its turn.
  const editing = page.url();
  await page.goto(`${editing}&debug=pixel`);
  await expect(line).toContainText("color = vec4(0, 1, 0, 1);");
  await page.goBack();
  await page.getByRole("button", { name: "Undo all" }).click();
  await expect.poll(() => colourAt(preview, place)).toEqual(original);
});

test("every view of the demo shows its subject", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(DEMO)]);
  await expect(page.getByRole("button", { name: "Frame 0" }).locator("img")).toBeVisible();
  await page.getByLabel("Find events").fill("sculpture");
  await page.keyboard.press("Enter");
  await page.getByRole("group", { name: "Inputs" }).getByRole("button", { name: "marble" }).click();
  await page.getByLabel("Mip").selectOption("Mip 2: 64×64");
  await expect(page.getByText("64×64 R8G8B8A8_SRGB")).toBeVisible();
  await page.getByRole("button", { name: "Histogram" }).click();
  await expect(page.getByRole("img", { name: "Histogram" })).toBeVisible();
  const subjects = {
    Pipeline: "sunDirection",
    Shader: "layout(binding = 1) uniform Lighting",
    Mesh: "3,920 triangles",
    Buffer: "position.x",
    Call: "indexCount11760",
    Passes: "Readsshadow.map",
    Resources: "1024×1024 D16_UNORM",
    Report: "Findings",
    Memory: "shadow.map 2 MiB",
    Compare: "The first result that differs",
  };
  for (const [name, subject] of Object.entries(subjects)) {
    await openView(page, name);
    await expect(page.locator("main")).toContainText(subject);
    await expect(page.locator(".problem")).toHaveCount(0);
  }
  await page.getByRole("button", { name: "Measure GPU times" }).click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText(/\d [mµ]s$/);
});

test("each block of an array has its constants", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(["configured-shaders"])]);
  await page.getByRole("treeitem").filter({ hasText: "Draw(" }).first().click();
  await openView(page, "Pipeline");
  await expect(page.locator("main")).toContainText("part 2");
  await expect(page.getByRole("group", { name: "parts[2]" })).toContainText("56");
});

test("the mesh shows the chosen view", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(["staged-vertices", "--views", "6"])]);
  await page.getByRole("treeitem").filter({ hasText: "Indirect" }).first().click();
  await openView(page, "Mesh");
  await page.getByText("Final output").click();
  const answer = page.waitForResponse((it) => it.request().postData()?.includes('"view":2') === true);
  await page.getByLabel("View", { exact: true }).selectOption("View 2");
  expect(await (await answer).json()).toMatchObject({ view: 2, total_vertices: 10 });
  await expect(page.locator("main")).toContainText("10 vertices");
});
