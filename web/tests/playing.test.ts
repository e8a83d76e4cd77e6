import { expect } from "@playwright/test";
import { HEXAGONS, ROOM, TWO_PUSHERS } from "./levels.js";
import { test } from "./user.js";

test("a level is played by keys, swipes and taps, with undo", async ({ user }) => {
  await user.visit(ROOM);
  await user.press("Play");
  await user.type("ArrowLeft", "ArrowUp", "ArrowRight");
  await user.seesPlayer("2,1");
  await user.press("Undo");
  await user.seesPlayer("1,1");
  await user.dragCells([3, 1], [3, 3]);
  await user.seesPlayer("1,2");
  await user.tap(4, 3);
  await user.seesPlayer("4,3");
  await user.tap(2, 2);
  await user.sees(".chosen", "2,2");
  await expect(user.find("#board .reach")).toHaveCount(14);
  await user.look("chosen");
  await user.tap(5, 2);
  await expect(user.find(".banner")).toContainText("Solved");
  await user.look("won");
  await user.press("Restart");
  await user.seesBoxes("2,2");
});

test("variants are played", async ({ user }) => {
  await user.visit(HEXAGONS);
  await user.type("3", "1", "ArrowRight");
  await expect(user.find(".banner")).toHaveText("Solved in 3 moves and 2 pushes.");
  await user.paste(`${TWO_PUSHERS}\nboxorder: 1 2\ngoalorder: 1 2`);
  await user.seesPlayer("1,1", "7,1");
  await user.type("ArrowRight");
  await user.tap(7, 1);
  await user.look("variant");
  await user.type("ArrowLeft");
  await expect(user.find(".banner")).toHaveText("Solved in 2 moves and 2 pushes.");
  await user.press("Copy link");
  await user.page.goto(await user.clipboard());
  await expect(user.find("#board .box text")).toHaveText(["1", "2"]);
});

test("a hint is an arrow, and hints solve the level", async ({ user }) => {
  await user.visit(ROOM, "urr");
  await user.press("Play", "Hint");
  await expect(user.find("#board .arrow")).toBeVisible();
  await expect(user.find("#advice")).toContainText("That begins a best solution");
  await user.look("hint");
  await user.type("ArrowLeft");
  await user.seesPlayer("2,1");
  await user.press("Make this push");
  await expect(user.find("#board .arrow")).toBeHidden();
  await user.press("Hint", "Make this push", "Hint", "Make this push");
  await expect(user.find(".banner")).toContainText("Solved");
});

test("a lost game is told, with its move", async ({ user }) => {
  await user.visit(ROOM);
  await user.press("Play");
  await user.type("ArrowRight");
  await expect(user.find("#advice")).toContainText("This position can still be solved");
  await user.type("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft", "ArrowDown", "ArrowRight");
  await expect(user.find(".banner")).toContainText(
    "Lost with move 4. The box at 4,3 is on a dead square.",
  );
  await user.sees(".fault", "4,3");
  await user.look("lost");
  await user.press("Take it back");
  await user.seesBoxes("3,2");
  await expect(user.find(".banner")).toBeHidden();
});

test("the keyboard alone opens, draws, solves and follows", async ({ user, page }) => {
  const reach = async (selector: ReturnType<typeof user.find>) => {
    for (let tabs = 0; !(await selector.evaluate((it) => it === document.activeElement)); tabs++) {
      expect(tabs).toBeLessThan(60);
      await user.type("Tab");
    }
  };
  await user.visit();
  await reach(user.button("Open"));
  await user.type("Enter");
  await page.keyboard.type("######\n#@ $ #\n######");
  await user.type("Tab", "Enter");
  await expect(user.button("Open")).toBeFocused();
  await reach(user.button("Mend it"));
  await user.type("Space");
  await reach(user.find("#board"));
  await user.type("ArrowRight");
  await user.sees(".cursor", "1,1");
  await user.type("ArrowRight", "ArrowRight", "ArrowRight", ".", "s");
  await expect(user.find("#counts")).toHaveText("Move 0/2 · push 0/1");
  await user.type("]");
  await user.seesBoxes("4,1");
  await user.type("Home", "?");
  await user.look("help");
  await user.type("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await user.seesBoxes("3,1");
});
