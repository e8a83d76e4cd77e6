import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { LARGE, ROOM } from "./levels.js";
import { test } from "./user.js";

test("a link holds the level and the moves", async ({ user, browser }) => {
  await user.visit(ROOM);
  await user.type("ArrowRight", "ArrowUp");
  await user.seesPlayer("2,1");
  await user.press("Copy link");
  const link = `${user.url}#level=${encodeURIComponent(ROOM.replaceAll("\n", "|"))}&moves=Ru`;
  await expect.poll(user.clipboard).toBe(link);
  await expect(user.page).toHaveURL(link);
  const friend = await browser.newPage();
  await friend.goto(link);
  await expect(friend.locator("#counts")).toHaveText("Move 2/2 · push 1/1");
  await friend.close();
});

test("a game, an answer and an unfinished drawing survive a reload", async ({ user, page }) => {
  await user.visit(ROOM, "u");
  await user.press("Solve from move 1");
  await expect(user.find("#counts")).toContainText("/5");
  await user.press("One push on");
  await user.seesBoxes("3,2");
  await page.reload();
  await expect(user.find("#counts")).toHaveText("Move 3/5 · push 1/3");
  await expect(user.find("#lurd")).toHaveText("udRRR");
  await user.press("Draw", "Empty room", "Box");
  await user.seesBoxes();
  await user.tap(3, 3);
  await expect(user.find(".heading")).toContainText("1 box");
  await page.goto(user.url);
  await user.seesBoxes("3,3");
  await expect(user.button("Draw")).toHaveAttribute("aria-pressed", "true");
});

test("a reload returns to the work, even if the browser reloads an older address", async ({
  user,
  page,
}) => {
  await user.visit(ROOM);
  const older = page.url();
  await user.type("ArrowRight");
  await expect(page).toHaveURL(/moves=R$/);
  await page.evaluate((address) => history.replaceState(null, "", address), older);
  await page.reload();
  await expect(user.find("#counts")).toHaveText("Move 1/1 · push 1/1");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });
  test("the page works offline, also after a reload", async ({ user, page, site }) => {
    await user.visit();
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    site.close();
    await page.reload();
    await user.paste(ROOM);
    await user.seesBoxes("2,2");
    await user.press("Solve");
    await expect(user.find("#lurd")).toHaveText("RRR");
  });
});

test("an engine that failed to load is fetched again", async ({ user, page }) => {
  await page.route("**/*.bin", (route) => route.abort());
  await page.goto(user.url);
  await expect(page.getByRole("alert")).toContainText("The solver could not be loaded");
  await page.unrouteAll();
  await user.press("Solve");
  await expect(user.find("#answer")).toContainText("Proven optimal");
});

test("running out of memory gives a message, and loses nothing", async ({ user, page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(navigator, "deviceMemory", { value: 0.0005 }),
  );
  await user.visit(LARGE, "d");
  await user.press("Solve from move 1");
  await expect(user.find("#answer")).toContainText("Out of memory");
  await expect(user.find("#counts")).toContainText("Move 1/1");
});

for (const [where, script] of [
  ["in the engine", "performance.now = () => { throw new RangeError('no memory') }"],
  ["around it", "setTimeout(() => { throw new RangeError('no memory') })"],
] as const) {
  test(`a crash of the worker, ${where}, gives a message and loses nothing`, async ({
    user,
    page,
  }) => {
    await user.visit(LARGE);
    await user.press("Fewest moves");
    const [worker] = await Promise.all([page.waitForEvent("worker"), user.press("Solve")]);
    await expect(user.find("#lurd")).toBeVisible();
    await worker.evaluate(`void (${script})`);
    await expect(page.getByRole("alert")).toContainText(
      /The solver broke down.*no memory.*Your work is kept/,
    );
    await expect(user.find("#lurd")).toBeVisible();
    await user.look("crash");
    await user.press("Dismiss");
    await user.paste(ROOM);
    await user.seesBoxes("2,2");
    await user.press("Solve");
    await expect(user.find("#lurd")).toHaveText("RRR");
  });
}

test("the first visit downloads under 2 MB, compressed", () => {
  const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((it) =>
    it.isFile(),
  );
  const sizes = files.map(
    (file) => gzipSync(readFileSync(`${file.parentPath}/${file.name}`)).length,
  );
  expect(files.filter(({ name }) => name.endsWith(".bin"))).toHaveLength(1);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2e6);
});
