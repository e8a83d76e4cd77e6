import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath?.find(existsSync);
const page = { testIgnore: "package.test.ts" };

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  workers: 1,
  forbidOnly: true,
  // These only end a test that hangs.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    launchOptions: { ...(executablePath && { executablePath }), args: ["--disable-gpu"] },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
  },
  projects: [
    { name: "package", testMatch: "package.test.ts" },
    { name: "desktop", ...page, use: { viewport: { width: 1280, height: 760 } } },
    {
      name: "phone",
      ...page,
      use: { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
    },
  ],
});
