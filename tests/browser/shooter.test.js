// The inspector's page on the shooter, used as the manual says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { answers, choose, count, download, open, photograph, root, sees, start, stop } from "./support.js";

const ENEMIES = `${root}examples/shooter/enemies.toml`;
const shooter = (t, ...options) => start(t, "shooter", "--inspect", "127.0.0.1:0", ...options);

test("the planted leak's line is found and kept, and the config removes the next run's misses", async (t) => {
  const game = await shooter(t, "--leak");
  const page = await open(t, game);
  await sees(page, "#warnings", "Popup is full, and nothing leaves it");
  await page.getByRole("link", { name: "Popup is full" }).click();
  await sees(page, "#leaks tr", "Popup");
  const [file, line] = (await page.textContent("#leaks td")).split(":");
  assert.match(readFileSync(root + file, "utf8").split("\n")[line - 1], /\/\/ the leak/);
  await sees(page, "#objects li", /game\.rs.*Popup \{ position/);
  await sees(page, "#warnings", "Popup allocates in play");
  assert.ok(await page.getAttribute(".marks.misses", "d"));
  await page.mouse.move(0, 0);
  await photograph(page, "leak");

  for (const note of ["Tracing is off", "These have no timer"]) {
    await page.click("#trace");
    await answers(page, 3);
    await sees(page, "#leaks-note", note);
    await sees(page, "#leaks tr", "Popup");
  }
  await page.fill("#older", "-2.5");
  await page.keyboard.press("Enter");
  assert.equal(await page.inputValue("#older"), "0");

  await page.click("#open-sizes");
  const config = await download(page, "pools.toml");
  await stop(game);
  const next = await open(t, await shooter(t, "--leak", "--config", config), "#pool=Popup");
  await sees(next, "#counts .live", "40");
  assert.equal(await count(next, "misses"), 0);
});

test("the prefabs that miss are named, and with their sizes the game has no warning", async (t) => {
  const game = await shooter(t, "--enemies", ENEMIES);
  const page = await open(t, game, "#pool=Enemy");
  await sees(page, "#warnings", /Enemy allocates in play.*by grunt/);
  await photograph(page, "prefabs");
  await page.click("#open-sizes");
  await sees(page, "#rising", "Play longer");
  await answers(page, 24);
  await photograph(page, "sizes");
  const patch = await download(page, "prefab-sizes.toml");
  await stop(game);

  const next = await open(t, await shooter(t, "--enemies", ENEMIES, patch));
  // The first level ends after ten seconds, and until then most of its pools only grow.
  for (let answer = 0; answer < 22; answer++) {
    await answers(next, 1);
    assert.equal(await next.textContent("#warnings-title"), "No warnings", await next.textContent("#warnings"));
  }
  await sees(next, "#warnings .mild", "boss has max_live = 1");
  await next.click("#open-sizes");
  await sees(next, "#size-notes", "no size needs to change");
  assert.equal(await next.getByRole("button", { name: "Download" }).count(), 0);
});

test("a boss is followed to its turret and to its death, and the next boss does not replace it", async (t) => {
  const page = await open(t, await shooter(t, "--leak", "--enemies", ENEMIES));
  await choose(page, "Enemy");
  await page.hover("#objects");
  await page.locator("#objects > li", { hasText: "boss" }).locator("> a").press("Enter");
  await sees(page, "#fields", /^ {4}colour: \[235, 90, 60\],$/m);
  await sees(page, "#object-facts", /boss.*no timer.*game\.rs/);
  const [address, name] = [page.url(), await page.textContent("#object-name")];

  await page.locator("#children a").nth(1).press("Enter");
  await sees(page, "#object-name", "Turret");
  await page.goBack();
  await photograph(page, "object");
  await sees(page, "#fate", "This object has died");
  const lastValues = await page.textContent("#fields");
  await answers(page, 3);
  assert.deepEqual(
    [page.url(), await page.textContent("#object-name"), await page.textContent("#fields")],
    [address, name, lastValues],
  );
  assert.match(lastValues, /radius: 70/);
  await photograph(page, "dead");
});
