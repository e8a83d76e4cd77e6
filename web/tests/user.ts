// Drives the built page as a user does: with a mouse on the desktop, and with a finger on the phone.

import { test as base, expect, type Page } from "@playwright/test";
import { serve } from "./server.js";

interface Point {
  x: number;
  y: number;
}

export class User {
  constructor(
    readonly page: Page,
    readonly url: string,
    readonly hasTouch: boolean,
  ) {}

  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  find = (selector: string) => this.page.locator(selector);
  clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());

  /** Opens the page, on a level if one is given, and waits for the engine to have read it. */
  async visit(level?: string, moves?: string) {
    const fields = level && `#level=${encodeURIComponent(level)}${moves ? `&moves=${moves}` : ""}`;
    await this.page.goto(this.url + (fields ?? ""));
    await this.page.waitForFunction(() => history.state !== null);
  }

  async press(...names: (string | RegExp)[]) {
    for (const name of names) await this.button(name)[this.hasTouch ? "tap" : "click"]();
  }

  async type(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async paste(text: string) {
    await this.press("Open");
    await this.page.getByRole("textbox").fill(text);
    await this.press("Open this text");
  }

  /** Expects the things of one kind on the board to be on these cells. */
  async sees(selector: string, ...cells: string[]) {
    const read = (all: Element[]) => all.map((it) => it.getAttribute("data-cell"));
    await expect.poll(() => this.find(`#board ${selector}`).evaluateAll(read)).toEqual(cells);
  }

  seesPlayer = (...cells: string[]) => this.sees(".players > g", ...cells);
  seesBoxes = (...cells: string[]) => this.sees(".boxes > g", ...cells);

  /** Where a cell of the square grid is on the screen. */
  async #place(x: number, y: number): Promise<Point> {
    await this.find("#board").scrollIntoViewIfNeeded();
    return this.find("#board").evaluate(
      (board: SVGSVGElement, cell) => {
        const { x, y } = DOMPoint.fromPoint(cell).matrixTransform(board.getScreenCTM() ?? {});
        return { x, y };
      },
      { x, y },
    );
  }

  async tap(x: number, y: number) {
    const at = await this.#place(x, y);
    if (this.hasTouch) await this.page.touchscreen.tap(at.x, at.y);
    else await this.page.mouse.click(at.x, at.y);
  }

  async dragCells(from: [number, number], to: [number, number]) {
    await this.drag(await this.#place(...from), await this.#place(...to));
  }

  async drag(from: Point, to: Point) {
    if (this.hasTouch) {
      const session = await this.page.context().newCDPSession(this.page);
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
      await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
      // A finger that lifts while it moves is a fling, and the browser spends the next tap on stopping that.
      await this.page.waitForTimeout(150);
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    } else {
      const { mouse } = this.page;
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(to.x, to.y);
      await mouse.up();
    }
  }

  /** Keeps a screenshot in test-results/, and expects nothing to stick out of the screen. */
  async look(name: string) {
    const { project } = base.info();
    await this.page.screenshot({
      path: `${project.outputDir}/${project.name}-${name}.png`,
      animations: "disabled",
    });
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    expect(width).toBe(this.page.viewportSize()?.width);
  }
}

export const test = base.extend<{ user: User; site: Awaited<ReturnType<typeof serve>> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern.
  site: async ({}, use) => {
    const site = await serve("dist");
    await use(site);
    site.close();
  },
  // Every test also shows that the page throws nothing, and asks nothing of any other place.
  user: async ({ page, site, hasTouch }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const isOwn = request
        .url()
        .replace(/^blob:/, "")
        .startsWith(new URL(site.url).origin);
      if (!isOwn || request.method() !== "GET") faults.push(request.url());
    });
    await use(new User(page, site.url, hasTouch));
    expect(faults).toEqual([]);
  },
});
