// Starting a game and opening its page in Chromium. `.ci/browser` builds the games and runs the tests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const pictures = `${root}target/browser/`;
mkdirSync(pictures, { recursive: true });

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(() => browser.close());

export async function start(t, example, ...options) {
  const game = spawn(`${root}target/release/examples/${example}`, options, { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => game.kill("SIGKILL"));
  const [line] = await once(game.stdout, "data");
  return Object.assign(game, { url: `${line}`.match(/http:\S+/)[0] });
}

export async function stop(game) {
  game.kill();
  await once(game, "exit");
}

// The test fails if the page throws, or asks anyone but the game for anything.
export async function open(t, { url }, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(60_000);
  await page.goto(url + hash);
  await sees(page, "#status", "Running");
  return page;
}

export const sees = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();

export async function choose(page, name) {
  await page.getByRole("radio", { name }).click();
  await sees(page, "#name", name);
}

export async function count(page, name) {
  return Number((await page.textContent(`#counts .${name} dd`)).replaceAll(",", ""));
}

// Waits until the page has had this many more answers about the pools.
export async function answers(page, times) {
  for (let left = times; left > 0; left--) await page.waitForResponse(/\/state\?/);
}

// Saves one of the files in the dialog of suggested sizes, and returns its path.
export async function download(page, name) {
  const button = page.getByRole("button", { name: `Download ${name}` });
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  await file.saveAs(pictures + name);
  return pictures + name;
}

// Takes pictures, narrow and wide and in dark and light, and checks that nothing is off to the side.
export async function photograph(page, name) {
  for (const width of [400, 800, 1280]) {
    await page.setViewportSize({ width, height: 900 });
    const tooWide = await page.$$eval("html, main, section, dialog", (all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.id || it.tagName));
    assert.deepEqual(tooWide, [], `${name} at ${width} px`);
    for (const colorScheme of width === 800 ? [] : ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${pictures}${name}-${width}-${colorScheme}.png`, fullPage: true });
    }
  }
}
