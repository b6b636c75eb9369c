// The inspector's page in Chromium, against running games. `.ci/browser` builds them and runs this.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../../", import.meta.url));
const pictures = `${root}target/browser/`;
mkdirSync(pictures, { recursive: true });

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(() => browser.close());

async function start(t, example, ...options) {
  const game = spawn(`${root}target/release/examples/${example}`, options, { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => game.kill("SIGKILL"));
  const [line] = await once(game.stdout, "data");
  return Object.assign(game, { url: `${line}`.match(/http:\S+/)[0] });
}

// The test fails if the page throws, or asks anyone but the game for anything.
async function open(t, { url }, colorScheme) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, colorScheme });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  await sees(page, "#status", "Running");
  return page;
}

const sees = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();
const choose = (page, name) => page.getByRole("radio", { name }).check();
const count = async (page, name) => Number((await page.textContent(`#counts .${name} dd`)).replaceAll(",", ""));

test("the planted leak's line is found, and the config removes the next run's misses", async (t) => {
  const page = await open(t, await start(t, "shooter", "--leak", "--inspect", "127.0.0.1:0"), "light");
  await sees(page, "#warnings", "Popup only grows");
  await choose(page, "Popup");
  await sees(page, "#leaks tr", "Popup");
  const [file, line] = (await page.textContent("#leaks td")).split(":");
  assert.match(readFileSync(root + file, "utf8").split("\n")[line - 1], /\/\/ the leak/);
  await sees(page, "#objects tr", /game\.rs.*Popup \{ position/);

  await sees(page, "#warnings", "Popup allocates in play");
  assert.ok(await page.getAttribute(".marks.misses", "d"));
  await page.screenshot({ path: `${pictures}shooter.png` });
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const config = pictures + download.suggestedFilename();
  await download.saveAs(config);

  const next = await open(t, await start(t, "shooter", "--leak", "--config", config, "--inspect", "127.0.0.1:0"), "light");
  await sees(next, "#warnings", "Popup is full, and nothing leaves it");
  await next.getByRole("button", { name: "Popup is full" }).click();
  assert.deepEqual([await count(next, "live"), await count(next, "misses")], [40, 0]);
  assert.doesNotMatch(await next.textContent("#warnings"), /allocates/);
});

test("a hundred pools and a million objects can be read by keyboard, and text stays text", async (t) => {
  const page = await open(t, await start(t, "crowd", "127.0.0.1:0"), "dark");
  await sees(page, "#totals", "in 100 pools");
  await sees(page, "#name", "<b>Sign</b>");
  await sees(page, "#objects tr", /<script>.*Dust 0 · 1.*text: "<script>/);
  assert.deepEqual(await page.evaluate(() => [window.ran, document.querySelector("b, img, body script")]), [undefined, null]);
  await page.screenshot({ path: `${pictures}crowd.png` });

  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "ArrowDown");
  await sees(page, "#counts .live", "1,000,000");
  await sees(page, "#objects-note", "implements(Debug)");
  await press("Tab", "Tab", "Space");
  await sees(page, "#leaks-note", "None so far");
  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await sees(page, "#objects tr:first-child", /^25 · 1/);
  await press("Shift+Tab", "Enter");
  await sees(page, "#objects tr:first-child", /^0 · 1/);
  await press("Shift+Tab", ..."999990", "Enter");
  await sees(page, "#objects tr:last-child", /^999999 · 1/);
  assert.equal(await page.getAttribute("#next", "aria-disabled"), "true");

  await page.fill("#filter", "wave<7");
  assert.equal(await page.locator(".pool:visible").count(), 10);
  await choose(page, "Wave<7, 3>");
  await page.reload();
  await sees(page, "#name", "Wave<7, 3>");
  await page.setViewportSize({ width: 420, height: 900 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("it says when the game pauses or ends, and comes back when the game does", async (t) => {
  const game = await start(t, "crowd", "127.0.0.1:0");
  const page = await open(t, game, "light");
  for (const [pause, resume, words] of [
    [() => game.stdin.write("freeze\n"), () => game.stdin.write("play\n"), "not being ticked"],
    [() => game.stdin.write("stop\n"), () => game.stdin.write("play\n"), "no frames"],
    [() => game.kill("SIGSTOP"), () => game.kill("SIGCONT"), "no frames"],
    [() => game.kill(), () => start(t, "crowd", new URL(game.url).host), "has ended"],
  ]) {
    pause();
    await sees(page, "#status", words);
    assert.ok(await page.isEnabled("#download"));
    await resume();
    await sees(page, "#status", "Running");
  }
});
