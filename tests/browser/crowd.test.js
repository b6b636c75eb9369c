// The inspector's page on the scenes in `crowd.rs`, which have what the shooter cannot show.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answers, choose, open, photograph, sees, start, stop } from "./support.js";

const scene = (t, name, address = "127.0.0.1:0") => start(t, "crowd", address, name);
const firstRow = (page, slot) => sees(page, "#objects > li:first-child", new RegExp(`^slot ${slot} ·`));

test("a game with no pools says so", async (t) => {
  const page = await open(t, await scene(t, "empty"));
  await sees(page, "#no-pools", "no pools yet");
  await photograph(page, "empty");
  await page.evaluate(() => (location.hash = "pool=Ghost"));
  await sees(page, "#no-such-pool", "no pool called Ghost");
});

test("long names fit, and a panic in Debug or a pool that is not drained or ticked is explained", async (t) => {
  const page = await open(t, await scene(t, "odd"));
  await page.fill("#older", "1");
  await page.keyboard.press("Enter");
  await sees(page, "#leaks", "AncientClockwork");
  await sees(page, "#warnings li:not(.mild)", "Undrained is not drained");
  await sees(page, "#warnings li:not(.mild)", "Unticked is not ticked");
  await photograph(page, "long-names");
  await page.click("#open-sizes");
  await sees(page, "#size-notes", "Prefab::prewarm");
  await photograph(page, "long-sizes");
  await page.keyboard.press("Escape");
  await page.locator("#objects a").first().click();
  await sees(page, "#fate", "Live");
  await photograph(page, "long-object");

  await choose(page, "Cursed");
  await sees(page, "#objects-note", "Debug panicked");
  await page.locator("#objects a").click();
  await sees(page, "#fields-note", "Debug panicked");
  await sees(page, "#status", "Running");
});

test("text stays text, and many children are links as far as they are listed", async (t) => {
  const page = await open(t, await scene(t, "crowd"));
  const markup = () => page.evaluate(() => [window.ran, document.querySelector("b, img, body script")]);
  await sees(page, "#totals", "in 100 pools");
  await sees(page, "#name", "<b>Sign</b>");
  await sees(page, "#objects > li", /<script>.*Dust 0 · 1.*text: "<script>/);
  assert.deepEqual(await markup(), [undefined, null]);
  await photograph(page, "crowd");

  await page.getByRole("link", { name: "slot 1 ·" }).click();
  await sees(page, "#children", "and at least 19,901 more");
  assert.deepEqual(await markup(), [undefined, null]);
  await photograph(page, "many-children");
  await page.getByRole("link", { name: "Dust 100 · 1" }).click();
  await sees(page, "#fate", "Live");
  await page.reload();
  await sees(page, "#object-name", "Dust, slot 100 · generation 1");
  await sees(page, "#fields-note", "implements(Debug)");
});

test("a hundred pools, a million objects and the chart can be read by keyboard", async (t) => {
  const page = await open(t, await scene(t, "crowd"));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "ArrowDown");
  await sees(page, "#counts .live", "1,000,000");
  await sees(page, "#objects-note", "implements(Debug)");
  await press("Tab", "Tab", "Space");
  await sees(page, "#leaks-note", "None so far");
  await answers(page, 2);
  await press("Tab", "ArrowLeft");
  await sees(page, "#readout", "0.5 s ago: 1,000,000 live");
  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await firstRow(page, 25);
  await press("Shift+Tab", "Shift+Tab", ..."5000", "Enter");
  await firstRow(page, 5000);
  await press("Tab", "Enter");
  await firstRow(page, 4975);
  await press("Shift+Tab", ..."999990", "Enter");
  await firstRow(page, 999990);
  assert.equal(await page.getAttribute("#next", "aria-disabled"), "true");

  await page.fill("#filter", "wave<7");
  assert.equal(await page.locator(".pool:visible").count(), 10);
  await choose(page, "Wave<7, 3>");
  await page.reload();
  await sees(page, "#name", "Wave<7, 3>");
  await page.evaluate(() => (location.hash = "pool=Dust"));
  await sees(page, "#name", "Dust");

  // The chart has every sample, though each answer brings only the newest.
  await answers(page, 4);
  const { pools: [, dust] } = await (await page.waitForResponse(/\/state\?/)).json();
  assert.ok(dust.samples.length < dust.sample_count - 4);
  assert.ok((await page.getAttribute("#plot .line.live", "d")).split("L").length > dust.sample_count - dust.samples.length);
});

test("the page keeps still when its objects die or a focused warning ends", async (t) => {
  const game = await scene(t, "odd");
  const page = await open(t, game);
  await page.setViewportSize({ width: 800, height: 700 });
  await sees(page, "#warnings", "Unticked is not ticked");
  await page.getByRole("link", { name: "Unticked is not ticked" }).focus();
  await page.evaluate(() => scrollTo(0, 1e6));
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  const before = await top("#objects");
  game.stdin.write("clear\n");
  await sees(page, "#objects-note", "No object is live");
  await sees(page, "#warnings .over a:focus", "Unticked is not ticked");
  assert.equal(await top("#objects"), before);
  assert.ok((await top("#status")) >= 0, "the status stays in view");
});

test("held rows are marked when their objects die", async (t) => {
  const game = await scene(t, "odd");
  const page = await open(t, game);
  await firstRow(page, 0);
  await page.check("#hold");
  await answers(page, 2);
  assert.equal(await page.locator("#objects .dead").count(), 0);
  game.stdin.write("clear\n");
  await sees(page, "#objects .dead", /dead.*onward/);
  assert.equal(await page.locator("#objects .dead").count(), 25);
});

test("after a quick restart, no object of the new run is taken for one of the old", async (t) => {
  const game = await scene(t, "odd");
  const [list, view] = [await open(t, game), await open(t, game)];
  await firstRow(list, 0);
  await list.check("#hold");
  await view.locator("#objects a").first().click();
  await sees(view, "#fate", "Live");
  await stop(game);
  await scene(t, "odd", new URL(game.url).host);
  await sees(list, "#new-run", "New run");
  await sees(view, "#fate", "earlier run");
  await sees(view, "#fields", "onward");
  await answers(list, 2);
  assert.equal(await list.locator("#objects .dead").count(), 25);
  await list.uncheck("#hold");
  await sees(list, "#objects > li:not(.dead)", "onward");
});

test("it says when the game pauses or ends, and comes back when the game does", async (t) => {
  const game = await scene(t, "crowd");
  const page = await open(t, game, "#pool=Dust");
  await firstRow(page, 0);
  for (const [pause, resume, words, canPage] of [
    [() => game.stdin.write("freeze\n"), () => game.stdin.write("play\n"), "not being ticked", true],
    [() => game.stdin.write("stop\n"), () => game.stdin.write("play\n"), "no frames", false],
    [() => game.kill("SIGSTOP"), () => game.kill("SIGCONT"), "no frames", false],
    [() => stop(game), () => scene(t, "crowd", new URL(game.url).host), "has ended", false],
  ]) {
    await pause();
    await sees(page, "#status", words);
    const controls = ["#open-sizes", "#slot", "#next"].map((it) => page.isEnabled(it));
    assert.deepEqual(await Promise.all(controls), [true, canPage, canPage], words);
    await resume();
    await sees(page, "#status", "Running");
  }
});
