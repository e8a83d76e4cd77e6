import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { HALL, HEXAGONS, ROOM, STARTER } from "./levels.js";
import { test } from "./user.js";

test("the first level shows before the engine has loaded, and is ready to solve", async ({
  user,
  page,
}) => {
  let release: (() => void) | undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/*.bin", (route) => released.then(() => route.continue()));
  await page.goto(user.url);
  await expect(user.find("#board .box")).toHaveCount(8);
  await expect(user.button("Solve")).toBeInViewport();
  await user.look("first");
  await user.press("Solve");
  release?.();
  await expect(user.find("#answer")).toContainText("Proven optimal");
});

test("a paste is read in any form", async ({ user, page }) => {
  await user.visit();
  const xml =
    "<SokobanLevels><LevelCollection><Level Id='Xml'><L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>";
  for (const [text, box] of [
    ["> ```\n> #######\n> #@ $ .#\n> #######\n> ```", "3,1"],
    ["8#|#@3-$.#|8#", "5,1"],
    [xml, "2,1"],
    [HEXAGONS, "4,2"],
  ] as const) {
    await user.paste(text);
    await user.seesBoxes(box);
  }
  await user.look("hexagons");
  await page.evaluate((text) => navigator.clipboard.writeText(text), ROOM);
  await user.type("ControlOrMeta+v");
  await user.seesBoxes("2,2");
  await user.paste("Ru");
  await user.seesPlayer("2,1");
  await user.paste("Dear all, see you on Monday.");
  await expect(page.getByRole("dialog")).toContainText("No level found");
  await user.look("no-level");
});

test("a collection is opened from a file, and picked from", async ({ user, page }) => {
  await user.visit(HALL);
  await user.press("Open");
  const buffer = gzipSync(STARTER.replace("Starter", "Packed"));
  await user
    .find("[type=file]")
    .setInputFiles({ name: "set.xsb.gz", mimeType: "application/gzip", buffer });
  await expect(user.find(".tile svg")).toHaveCount(12);
  await user.look("collection");
  await user.press("3. Pantry");
  await user.seesBoxes("3,2", "4,2");
  await user.type("ArrowUp");
  await user.press("Next level");
  await expect(user.find(".heading")).toContainText("Three Steps4 of 12 in Packed");
  await page.reload();
  await user.press("Previous level");
  await user.seesPlayer("3,3");
});

test("our links and those of other players are followed", async ({ user, page }) => {
  await page.goto(`${user.url}#level=%23%23%23%23%23%23|%23+$*-%23|%23%23%23%23%23%23`);
  await user.seesBoxes("2,1", "3,1");
  await user.seesPlayer("1,1");
  const encoded = encodeURIComponent;
  for (const [query, moves] of [
    [`level=${encoded(HALL)}`, "rRR"],
    [`puzzle=${encoded(ROOM)}`, "RRR"],
    [`base64=${encoded(btoa(HALL))}`, "rRR"],
    [`name=A+b&w=6&h=3&grid=${encoded(btoa("#######&B .#######"))}`, "RR"],
    ["w=6&h=3&lvl=HHHHHH|Ha_$.H|HHHHHH", "rR"],
  ] as const) {
    await user.paste(`https://example.org/play?${query}`);
    await expect(page.getByRole("dialog")).toBeHidden();
    await user.press("Solve");
    await expect(user.find("#lurd")).toHaveText(moves);
  }
  await page.goto(`${user.url}?base64=${encoded(btoa(ROOM))}`);
  await expect(page).toHaveURL(/#level=/);
  await user.seesBoxes("2,2");
  await page.goto(`${user.url}?base64=*`);
  await expect(page.getByRole("alert")).toContainText("The link is damaged");
  await user.seesBoxes("2,2");
});

test("a legend that fits is offered in one tap", async ({ user }) => {
  await user.visit();
  for (const [text, box] of [
    ["######\n#& B.#\n######", "3,1"],
    ["+++++\n+*@X+\n+++++", "2,1"],
  ] as const) {
    await user.paste(text);
    await expect(user.button(/^Read with the legend/)).toBeVisible();
    await user.look("legend");
    await user.press(/^Read with the legend/);
    await user.seesBoxes(box);
    await expect(user.button("Solve")).toBeEnabled();
  }
});

test("a legend of the user's own is taken", async ({ user, page }) => {
  await user.visit();
  await user.press("Open");
  await page.getByRole("textbox").fill("111111\n1K0CG1\n111111");
  await user.find("summary").click();
  await page.getByLabel("A legend").fill("1=#,0=-,K=@,C=$,G=.");
  await user.press("Open this text");
  await user.seesBoxes("3,1");
});

test("a faulty board shows its fault, and can be mended", async ({ user }) => {
  await user.visit("######\n#@$ .#\n### ##");
  await user.sees(".fault", "3,2");
  await expect(user.find(".banner")).toContainText("gap at 3,2");
  await expect(user.button("Solve")).toBeDisabled();
  await user.look("fault");
  await user.press("Mend it");
  await user.tap(3, 2);
  await expect(user.find("#findings h2")).toHaveText("Solvable");
});

test("titles and links stay text", async ({ user, page }) => {
  const title = "<img src=x onerror=alert(1)> & <b>bold</b>";
  await page.goto(
    `${user.url}#level=${encodeURIComponent(HALL)}&title=${encodeURIComponent(title)}`,
  );
  await expect(user.find("h1")).toHaveText(title);
  await user.paste(`Collection: ${title}\n\n${title}\n\n${HALL}\n\nSecond\n\n${ROOM}`);
  await expect(user.find("dialog h2")).toHaveText(title);
  await expect(user.find(".tile").first()).toHaveText(`1. ${title}`);
  await expect(user.find("img")).toHaveCount(0);
  await user.look("titles");
});
