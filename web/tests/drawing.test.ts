import { expect } from "@playwright/test";
import { ROOM } from "./levels.js";
import { test } from "./user.js";

test("a level is drawn, and judged while it is", async ({ user, page }) => {
  await user.visit();
  await user.press("Open", "Draw a level");
  await expect(user.find("#findings")).toContainText("The board has no player");
  await user.dragCells([1, 4], [6, 4]);
  for (const [tool, x, y] of [
    ["Player", 5, 3],
    ["Player", 1, 2],
    ["Goal", 5, 2],
    ["Box", 1, 1],
  ] as const) {
    await user.press(tool);
    await user.tap(x, y);
  }
  await expect(user.find("#findings")).toContainText(
    "UnsolvableThe box at 1,1 is on a dead square",
  );
  await user.sees(".fault", "1,1");
  await user.press("Undo");
  await user.tap(2, 2);
  await expect(user.find("#findings")).toContainText(
    /SolvableIn 3 pushes.*Dead squares14Spare cells\d+Difficulty\d+ of 100/,
  );
  await expect(user.find("#board .dead")).toHaveCount(14);
  await page.getByLabel("Spare cells").check();
  await expect(user.find("#board .spare[data-cell='6,1']")).toBeVisible();
  await page.getByLabel("Title").fill("Mine");
  await user.type("Enter");
  await expect(user.find("h1")).toHaveText("Mine");
  await user.press("Copy level");
  await expect
    .poll(user.clipboard)
    .toContain("########\n#      #\n#@$  . #\n#      #\n########\n#      #\n########");
  await user.find("#board").scrollIntoViewIfNeeded();
  await user.look("drawing");
});

test("a drawing grows past its corner, and leaves the original as it was", async ({ user }) => {
  await user.visit(`Room\n\n${ROOM}`, "R");
  await user.press("Draw");
  await user.dragCells([-1, 0], [-1, 4]);
  await user.press("Erase");
  await user.tap(0, 2);
  await expect(user.find("#findings h2")).toHaveText("Solvable");
  await user.seesBoxes("2,2");
  await user.press("Play");
  await user.seesPlayer("2,2");
  await expect(user.find("h1")).toHaveText("Room (edited)");
  await user.press("Open");
  await expect(user.button("Room")).toBeVisible();
  await user.look("open");
  await user.press("Room");
  await user.seesBoxes("3,2");
  await expect(user.find("#counts")).toHaveText("Move 1/1 · push 1/1");
});

test("the generator makes a level to order", async ({ user, page }) => {
  await user.visit();
  await page.emulateMedia({ colorScheme: "dark" });
  await user.press("Draw");
  await page.getByLabel("Size").selectOption("8x8");
  await page.getByLabel("Boxes").selectOption("2");
  await page.getByRole("combobox", { name: "Difficulty" }).selectOption("Easy");
  await user.press("Generate a level");
  await expect(user.find(".heading")).toHaveText("Generated level2 boxes");
  await expect(user.find("#findings")).toContainText(/^Solvable.*Difficulty2\d of 100/);
  await user.look("generated-dark");
});
