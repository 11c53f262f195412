import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

const VKREEL = resolve(process.env.VKREEL ?? "../target/debug/vkreel");
const PROGRAM = join(dirname(VKREEL), "vkreel-test-program");

export const DEMO = ["demo", "--frames", "2", "--width", "192"];

/** Runs vkreel in a folder of its own, with no display. */
class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), "vkreel-viewer-"));
  readonly options = {
    cwd: this.folder,
    env: { ...process.env, XDG_RUNTIME_DIR: this.folder, VKREEL_CONTROL_PORTS: "0", DISPLAY: undefined },
  };

  /** The capture of a test program, which is made once. */
  capture(program: string[]) {
    const file = `${program.join("-").replace(/\W+/g, "-")}.reel`;
    if (!existsSync(join(this.folder, file))) this.run("capture", "-o", file, "--", PROGRAM, ...program);
    return file;
  }

  run(...args: string[]) {
    return execFileSync(VKREEL, args, { ...this.options, encoding: "utf8", stdio: "pipe" });
  }

  inspect<T>(file: string, query: string) {
    return JSON.parse(this.run("inspect", file, ...query.split(" "), "--json")) as T;
  }
}

interface Fixtures {
  /** Starts a viewer and opens its page. The test fails if the page logs an error or asks any other server. */
  view: (files: string[], fragment?: string) => Promise<ChildProcess>;
}

export const test = base.extend<Fixtures, { sandbox: Sandbox }>({
  sandbox: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const sandbox = new Sandbox();
      await use(sandbox);
      rmSync(sandbox.folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  view: async ({ page, sandbox }, use) => {
    const [servers, faults] = [[] as ChildProcess[], [] as string[]];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    await use(async (files, fragment = "") => {
      const server = spawn(VKREEL, ["view", ...files, "--no-open"], { ...sandbox.options, stdio: "pipe" });
      servers.push(server);
      const [address] = (await once(createInterface(server.stdout), "line")) as [string];
      page.on("request", (it) => it.url().startsWith(address) || it.url().startsWith("data:") || faults.push(it.url()));
      await page.goto(`${address}#${fragment}`);
      return server;
    });
    await page.close();
    servers.forEach((server) => server.kill());
    expect(faults).toEqual([]);
  },
});

/** Waits until nothing is on its way. */
export async function settle(page: Page) {
  await expect(page.getByRole("treeitem").or(page.locator(".figures")).first()).toBeVisible();
  await expect(page.locator("[aria-busy=true], .waiting")).toHaveCount(0);
}

export async function openView(page: Page, name: string) {
  await page.getByRole("tab", { name }).click();
  await expect(page.getByRole("tab", { name, selected: true })).toBeVisible();
  await settle(page);
}

/** Where a pixel of a picture is, while the picture is fitted to its canvas. */
export async function placeOf(canvas: Locator, [x, y]: [number, number], [width, height]: [number, number]) {
  const box = (await canvas.boundingBox())!;
  const zoom = Math.min((box.width - 20) / width, (box.height - 20) / height);
  return { x: box.width / 2 + (x + 0.5 - width / 2) * zoom, y: box.height / 2 + (y + 0.5 - height / 2) * zoom };
}

/** The red, green and blue that a canvas shows at a place. */
export function colourAt(canvas: Locator, place: { x: number; y: number }) {
  const read = (element: HTMLCanvasElement, { x, y }: typeof place) =>
    Array.from(element.getContext("2d")!.getImageData(x, y, 1, 1).data.slice(0, 3));
  return canvas.evaluate(read, place);
}
