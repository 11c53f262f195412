#!/usr/bin/env node
// Times the viewer in Chromium on one frame of vkload, beside RenderDoc's Python API on the same frame.
// Run `npm ci` in viewer/ first. VK_DRIVER_FILES picks the driver.
//
//   viewer/tools/bench.js [--vkreel PATH] [--vkload PATH] [--draws N] [--python PATH] [--no-peer]

/* global console, document, performance, process, requestAnimationFrame, setTimeout */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";

const text = (value) => ({ type: "string", default: value });
const { values: args } = parseArgs({
  options: {
    vkreel: text("vkreel"),
    vkload: { type: "string" },
    draws: text("200000"),
    python: text("/usr/bin/python3"),
    "no-peer": { type: "boolean" },
  },
});
args.vkload ??= execFileSync(join(import.meta.dirname, "../../bench/loads.py"), ["vkload"])
  .toString()
  .trim();

const CLICKS = 20;
const PRESSES = 100;
const PEER = `
import json, statistics, sys, time
import renderdoc as rd
def walk(actions): return [it for action in actions for it in [action, *walk(action.children)]]
start = time.perf_counter()
file = rd.OpenCaptureFile()
file.OpenFile(sys.argv[1], "", None)
controller = file.OpenCapture(rd.ReplayOptions(), None)[1]
roots = controller.GetRootActions()
opened, times = time.perf_counter() - start, []
draws = [it.eventId for it in walk(roots) if it.flags & rd.ActionFlags.Drawcall]
for event in draws[len(draws) // 10 :: len(draws) // 5]:
    start = time.perf_counter()
    controller.SetFrameEvent(event, False)
    controller.GetVulkanPipelineState()
    times.append(time.perf_counter() - start)
print(json.dumps({"version": rd.GetVersionString(), "open": 1000 * opened, "state": 1000 * statistics.median(times)}))
controller.Shutdown()
`;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

function measurePeer(folder, load) {
  const capture = ["capture", "-w", "-c", join(folder, "peer")];
  execFileSync("renderdoccmd", [...capture, args.vkload, ...load, "--rdoc-frame", "1"], { stdio: "ignore" });
  const file = readdirSync(folder).find((name) => name.endsWith(".rdc"));
  return JSON.parse(execFileSync(args.python, ["-c", PEER, join(folder, file)], { encoding: "utf8" }));
}

/** Runs in the page: the times of frames while the tree scrolls from end to end. */
async function scroll() {
  const [list, times] = [document.querySelector("nav .list"), []];
  for (let step = 0, last = await new Promise(requestAnimationFrame); step <= 120; step++) {
    list.scrollTop = (list.scrollHeight * step) / 120;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** Runs in the page: the times from a click on a draw, each in another part of the frame, to its state. */
async function click(count) {
  const [list, times] = [document.querySelector("nav .list"), []];
  const frame = () => new Promise(requestAnimationFrame);
  for (let step = 0; step < count; step++) {
    list.scrollTop = (list.scrollHeight * ((step * 7) % count)) / count;
    await new Promise((resolve) => setTimeout(resolve, 100));
    await frame();
    const row = [...document.querySelectorAll(".event-row.kind-draw")].at(12);
    const [event, start] = [row.querySelector(".event-id").textContent, performance.now()];
    row.click();
    while (!document.querySelector(`[data-event="${event}"]`)) await frame();
    times.push(performance.now() - start);
  }
  return times;
}

async function measureViewer(file) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  page.setDefaultTimeout(600_000);
  const start = performance.now();
  const server = spawn(args.vkreel, ["view", file, "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    await page.goto((await once(createInterface(server.stdout), "line"))[0]);
    await page.waitForFunction(() => document.querySelector(".event-row.kind-draw"));
    const open = performance.now() - start;

    // The replay for the first picture is still under way.
    await page.keyboard.press("2");
    await page.getByLabel("Fold or unfold all").click();
    const clicks = await page.evaluate(click, CLICKS);
    await page.keyboard.press("1");
    const idle = () => page.waitForFunction(() => !document.querySelector("[aria-busy=true], .waiting"));
    await page.waitForSelector(".slot img");
    await idle();
    const frames = await page.evaluate(scroll);

    let pictures = 0;
    page.on("request", (request) => (pictures += request.url().includes("get_texture_image")));
    for (let press = 0; press < PRESSES; press++) {
      await page.keyboard.down("ArrowDown");
      await page.waitForTimeout(25);
    }
    const released = performance.now();
    await page.waitForFunction(() => !document.querySelector(".stage[aria-busy=true]"));
    const catchUp = performance.now() - released;

    // A folded block asks for no replay.
    await page.keyboard.press("2");
    await page.locator(".constants > button", { hasText: "Uniform buffer" }).first().click();
    await idle();
    return { open, clicks, frames, pictures, catchUp, calmClicks: await page.evaluate(click, CLICKS) };
  } finally {
    await browser.close();
    server.kill();
  }
}

function show(what, ours, theirs, target) {
  const peer = theirs ? theirs.toFixed(0).padStart(11) + (ours / theirs).toFixed(3).padStart(8) : " ".repeat(19);
  console.log(`${what.padEnd(58)}${ours.toFixed(0).padStart(8)}${peer}  ${target}`);
}

const folder = mkdtempSync(join(tmpdir(), "vkreel-bench-"));
try {
  const [load, file] = [["--frames", "2", "--draws", args.draws], join(folder, "load.reel")];
  execFileSync(args.vkreel, ["capture", "--frames", "1", "-o", file, "--", args.vkload, ...load], { stdio: "ignore" });
  const ours = await measureViewer(file);
  const peer = args["no-peer"] ? {} : measurePeer(folder, load);
  console.log(
    `${`${args.draws} draws`.padEnd(58)}  vkreel  RenderDoc   ratio  target (RenderDoc ${peer.version ?? "not run"})`,
  );
  show("ms from the command to a usable tree", ours.open, peer.open, "under 2000");
  show("ms from a click to the state, median", quantile(ours.calmClicks, 0.5), peer.state, "under 100");
  show("the same while a replay runs", quantile(ours.clicks, 0.5), undefined, "under 100");
  show("ms a frame while the tree scrolls, median", quantile(ours.frames, 0.5), undefined, "17");
  show("ms a frame while the tree scrolls, 95th percentile", quantile(ours.frames, 0.95), undefined, "");
  show(`pictures asked for in ${PRESSES} repeats of an arrow key`, ours.pictures, undefined, "");
  show("ms from the last repeat to its picture", ours.catchUp, undefined, "two replays");
} finally {
  rmSync(folder, { recursive: true });
}
