import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { HALL, LARGE, ROOM } from "./levels.js";
import { test } from "./user.js";

test("a level is solved by pushes or by moves, in light and dark", async ({ user, page }) => {
  await user.visit();
  await user.press("Next level", "Previous level", "Solve");
  await expect(user.find("#answer")).toContainText(
    "No solution has fewer pushes, and none with 31 pushes has fewer moves",
  );
  await user.look("solved");
  await page.emulateMedia({ colorScheme: "dark" });
  await user.press("Fewest moves", "Solve");
  await expect(user.find("#answer")).toContainText(
    "84 moves 31 pushes Proven optimal. No solution has fewer moves",
  );
  await expect(user.find("body")).toHaveCSS("background-color", "rgb(20, 24, 33)");
  await user.look("solved-dark");
});

test("a long search shows its progress, leaves the page free, stops, and goes on", async ({
  user,
}) => {
  await user.visit(LARGE);
  await user.press("Fewest moves", "Solve");
  const moves = async () =>
    Number((await user.find(".cost b").first().innerText()).replace(",", ""));
  const first = await moves();
  await expect(user.find("#answer")).toContainText(
    /Not proven optimal yet. Every solution needs at least [\d,]+ moves/,
  );
  await expect.poll(moves).toBeLessThan(first);
  await user.press("One push on");
  await expect(user.find("#counts")).toContainText("push 1/");
  await user.look("searching");
  await user.press("Stop");
  await expect(user.find("#answer")).toContainText("Not proven optimal. ");
  await expect.poll(() => user.page.workers().length).toBe(1);
  const kept = await moves();
  await user.press("Search longer");
  await expect.poll(moves).toBeLessThan(kept);
  await user.press("Stop");
});

test("an unsolvable level is explained, with the cells at fault", async ({ user }) => {
  await user.visit("#######\n#@ $$ #\n#  $$ #\n# ....#\n#######");
  await user.press("Solve");
  await expect(user.find("#answer")).toContainText(
    /No solution.*It is proven that there is none. The box/,
  );
  await expect(user.find("#board .fault")).not.toHaveCount(0);
  await user.look("unsolvable");
});

test("the answer is played, paused, stepped and dragged through", async ({ user }) => {
  await user.visit("###########\n#@   $   .#\n###########");
  await user.press("Solve");
  await expect(user.find("#counts")).toHaveText("Move 0/7 · push 0/4");
  for (const [button, player] of [
    ["One move on", "2,1"],
    ["One push on", "5,1"],
    ["To the end", "8,1"],
    ["One push back", "7,1"],
    ["One move back", "6,1"],
    ["To the start", "1,1"],
  ] as const) {
    await user.press(button);
    await user.seesPlayer(player);
  }
  const { x, y, width, height } = await user
    .find("[type=range]")
    .evaluate((it) => it.getBoundingClientRect().toJSON() as DOMRect);
  await user.drag({ x: x + 8, y: y + height / 2 }, { x: x + 0.7 * width, y: y + height / 2 });
  await user.seesBoxes("7,1");

  await user.page.clock.install({ time: 0 });
  await user.page.clock.pauseAt(1000);
  await user.press("To the start", "Play the moves");
  await user.page.clock.runFor(260);
  await user.press("Pause");
  await user.page.clock.runFor(1000);
  await user.seesPlayer("3,1");
  await user.press("Play the moves");
  await user.page.clock.runFor(1000);
  await expect(user.find(".banner")).toHaveText("Solved in 7 moves and 4 pushes.");
});

test("the answer is copied, and downloaded with its level", async ({ user, page }) => {
  await user.visit(`Short hall\n\n${HALL}\nAuthor: Anon`);
  await user.press("Solve", "Copy LURD");
  await expect.poll(user.clipboard).toBe("rRR");
  const [download] = await Promise.all([page.waitForEvent("download"), user.press("Download")]);
  expect(download.suggestedFilename()).toBe("Short hall.sok");
  const text = await readFile(await download.path(), "utf8");
  expect(text).toContain(`Short hall\n\n${HALL}\n`);
  expect(text).toMatch(/Author: Anon\n+Solution 3\/2\nrRR/);
  await user.paste(text);
  await expect(user.find("#counts")).toHaveText("Move 0/3 · push 0/2");
});

test("a level that starts solved needs a push, and the user's solution is shortened", async ({
  user,
}) => {
  await user.visit("######\n#    #\n#@*  #\n#    #\n######");
  await user.press("Play", "Hint");
  await expect(user.find("#board .arrow")).toBeVisible();
  await user.type(
    "ArrowRight",
    "ArrowUp",
    "ArrowRight",
    "ArrowRight",
    "ArrowDown",
    "ArrowDown",
    "ArrowUp",
    "ArrowLeft",
  );
  await expect(user.find(".banner")).toHaveText("Solved in 8 moves and 2 pushes.");
  await user.press("Solver", "Solve");
  await expect(user.find("#answer")).toContainText("2 pushes 6 moves Proven optimal");
});

test("a search goes on from the user's own moves", async ({ user }) => {
  await user.visit(ROOM, "Ru");
  await user.press("Solve from move 2");
  await expect(user.find("#answer")).toContainText("2 pushes 3 moves more, after your 2 moves");
  await expect(user.find("#lurd")).toHaveText("RudRR");
  await expect(user.find("#counts")).toHaveText("Move 2/5 · push 1/3");
});
