// `labelled-meshes` draws squares of 16 pixels: red at (4, 4), green at (24, 4) and blue at (44, 4).

import { readdirSync, readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { colourAt, openView, placeOf, settle, test } from "./support";

const MESHES = ["labelled-meshes"];
const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

const draws = (page: Page) => page.getByRole("treeitem").filter({ hasText: "DrawIndexed" });

async function expectColour(page: Page, x: number, colour: number[] | undefined, name = "Picture") {
  const picture = page.getByRole("img", { name, exact: true });
  await expect.poll(async () => colourAt(picture, await placeOf(picture, [x, 12], [64, 64]))).toEqual(colour);
}

test("the address holds the place, and Back returns to it", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(MESHES)]);
  await expectColour(page, 50, BLUE);
  await page.keyboard.press("[");
  await expect(page).toHaveURL(/#frame=1$/);
  await draws(page).nth(1).click();
  await page.keyboard.press("2");
  await expect(page.getByRole("row", { name: "Cull" }).locator(".changed")).toHaveAttribute("title", "Was None");
  await expect(page.getByRole("row", { name: "Fill" }).locator(".changed")).toHaveCount(0);

  await page.reload();
  await expect(page.getByRole("row", { name: "Cull" })).toContainText("Back");
  await page.goBack();
  await expectColour(page, 30, GREEN);
  await expectColour(page, 50, [0, 0, 0]);
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("Halfway");
});

test("overlays, switching a draw off, and the buffer's table", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(MESHES)]);
  await page.getByLabel("Overlay").selectOption("Highlight draw");
  await expect(page.getByText("The draw covers 256 pixels")).toBeVisible();
  await page.getByLabel("Overlay").selectOption("Depth and stencil test");
  await expect(page.getByText("256 pixels passed")).toBeVisible();
  await page.getByLabel("Overlay").selectOption("No overlay");

  await draws(page).first().hover();
  await draws(page).first().getByRole("button", { name: "Switch off" }).click();
  await expectColour(page, 10, [0, 0, 0]);
  await expectColour(page, 30, GREEN);
  await page.reload();
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expectColour(page, 10, RED);

  await openView(page, "Pipeline");
  await page.getByRole("link", { name: "indices" }).click();
  await expect(page.getByRole("list", { name: "Rows" }).locator("span:nth-child(3)")).toHaveText([..."001234"]);
  await page.getByLabel("Layout").fill("ushort2 pair");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Rows" }).locator("span:nth-child(4)")).toHaveText([..."024"]);
});

test("state does not wait for the GPU, and stale requests are never sent", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(MESHES)]);
  await settle(page);
  const asked: number[] = [];
  let release = () => {};
  const gpu = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/query/get_texture_image*", async (route) => {
    asked.push((route.request().postDataJSON() as { event_id: number }).event_id);
    await gpu;
    await route.continue();
  });
  await draws(page).first().click();
  await expect.poll(() => asked.length).toBe(1);
  for (let press = 0; press < 4; press++) await page.keyboard.down("ArrowDown");
  await draws(page).nth(1).click();
  await page.keyboard.press("2");
  await expect(page.getByRole("row", { name: "Cull" })).toContainText("Back");
  await page.keyboard.press("1");
  release();
  await settle(page);
  await expectColour(page, 30, GREEN);
  const ids = (await draws(page).locator(".event-id").allTextContents()).map(Number);
  expect([...new Set(asked)]).toEqual(ids.slice(0, 2));
});

test("markup in a name stays text", async ({ page, sandbox, view }) => {
  const name = "<img src=x onerror=console.error(1)>";
  await view([sandbox.capture([...MESHES, "--name", name])]);
  await expect(page.getByRole("treeitem").first()).toBeVisible();
  await expect(page.getByRole("tree")).toContainText(name);
  for (const tab of ["Texture", "Pipeline", "Passes", "Resources", "Memory"]) {
    await openView(page, tab);
    await expect(page.locator("main > div").last()).toContainText(name);
    await expect(page.locator("img[src=x]")).toHaveCount(0);
  }
});

test("a crash or a hang of the replay is a message, and the page goes on", async ({ page, sandbox, view }) => {
  const server = await view([sandbox.capture(MESHES)]);
  const signalWorker = async (signal: string) => {
    await settle(page);
    const children = readdirSync(`/proc/${server.pid}/task`).flatMap((thread) =>
      readFileSync(`/proc/${server.pid}/task/${thread}/children`, "utf8").split(" ").filter(Boolean),
    );
    const worker = children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").endsWith("\0worker\0"));
    process.kill(Number(worker), signal);
  };
  await signalWorker("SIGKILL");
  await draws(page).first().click();
  await expect(page.getByRole("alert")).toContainText("The replay crashed");
  await page.getByRole("button", { name: "Try again" }).click();
  await expectColour(page, 10, RED);

  await signalWorker("SIGSTOP");
  await draws(page).nth(1).click();
  await page.getByRole("button", { name: "Cancel" }).click({ delay: 500 });
  await page.getByRole("button", { name: "Try again" }).click();
  await expectColour(page, 30, GREEN);
});

test("a VMA recording opens at its memory", async ({ page, sandbox, view }) => {
  sandbox.run("memory", sandbox.capture(MESHES), "--export", "calls.csv");
  await view(["calls.csv"]);
  await expect(page.getByRole("img", { name: "Tree map" })).toContainText("depth");
  await expect(page.getByRole("list", { name: "Blocks" }).getByRole("listitem")).not.toHaveCount(0);
  await page.locator(".u-over").click({ position: { x: 2, y: 20 } });
  await expect(page.getByText(/^After step 0, in frame 0/)).toBeVisible();
});

test("two captures stand side by side, aligned across an inserted draw", async ({ page, sandbox, view }) => {
  await view([sandbox.capture(["planted"]), sandbox.capture(["planted", "--plant", "draw"])]);
  // The second program draws one more dot.
  await expect(page.getByText("1 pixel differs as shown")).toBeVisible();
  await expect(page.getByText("The first result that differs")).toBeVisible();
  await page.getByRole("region", { name: "Differences" }).getByRole("listitem").filter({ hasText: "added" }).click();
  await page.keyboard.press("ArrowUp");
  await expect(page.getByText("0 pixels differ as shown")).toBeVisible();
});

test("an answer's limitations are shown above every view", async ({ page, sandbox, view }) => {
  await page.route("**/query/get_texture_image?*", async (route) => {
    const answer = (await (await route.fetch()).json()) as object;
    await route.fulfill({ json: { ...answer, limitations: ["Its subgroups are larger."] } });
  });
  await view([sandbox.capture(MESHES)]);
  await expect(page.getByText("may differ from the program's run: Its subgroups are larger.")).toBeVisible();
});
