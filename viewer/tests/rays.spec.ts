import { expect } from "@playwright/test";
import { DEMO, openView, settle, test } from "./support";

test("a frame's work is summed by pipeline and by label, and a frame without rays says so", async ({
  page,
  sandbox,
  view,
}) => {
  await view([sandbox.capture(DEMO)]);
  await settle(page);
  await openView(page, "Kernels");
  const rows = page.getByRole("list", { name: "Kernels" }).getByRole("listitem");
  await rows.filter({ hasText: "tonemap" }).click();
  await expect(rows.filter({ hasText: "tonemap" })).toHaveAttribute("aria-current", "true");
  await page.getByRole("button", { name: "By label" }).click();
  await expect(rows.filter({ hasText: "Scene / Floor" }).first()).toBeVisible();

  await openView(page, "Rays");
  await expect(page.getByText("There is no acceleration structure at this event.")).toBeVisible();
});
