import { expect } from "@playwright/test";
import { openView, settle, test } from "./support";

test("a dispatch shows the buffers that it reaches through addresses", async ({ page, sandbox, view }) => {
  const file = sandbox.capture(["device-addresses"]);
  const { event_id: event } = sandbox.inspect<{ event_id: number }>(file, "get-event-usage");
  await view([file], `event=${event}`);
  await settle(page);
  await openView(page, "Pipeline");
  const row = (name: string) => page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
  // It reads the second half of its input, of 4,096 words.
  await expect(row("input")).toContainText("from 16384 to 32768");
  await expect(row("output")).toContainText("Writes");
  await row("output").getByRole("link").click();
  await expect(page.getByRole("tab", { name: "Buffer", selected: true })).toBeVisible();
});
