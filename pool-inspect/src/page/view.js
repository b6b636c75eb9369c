// Shows what the game has said. Its words reach the page only as text, never as markup. Elements are
// changed and not replaced, so that the focus and a selection stay.

import { Chart, drawSparkline, number } from "./chart.js";

export const $ = (id) => document.getElementById(id);

const chart = new Chart($("chart"));
const COUNTS = ["live", "idle", "waiting", "peak", "spawned", "misses", "rejected", "evicted"];
const NEVER = 1e19;
const STATUSES = {
  running: "Running",
  still: "Paused: the pools are not being ticked",
  paused: "Paused: the game is playing no frames",
  ended: "The game has ended. Waiting for it to start again",
};

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// What is between backticks is set as code.
function setProse(element, text) {
  if (element.dataset.prose === text) return;
  element.dataset.prose = text;
  const code = (part) => Object.assign(document.createElement("code"), { textContent: part });
  element.replaceChildren(...text.split("`").map((part, index) => (index % 2 ? code(part) : part)));
}

const setCells = (parent, texts) => texts.forEach((text, index) => setText(parent.children[index], text));

// Gives `parent` a copy of the template for each item.
function list(parent, template, items, fill) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append($(template).content.firstElementChild.cloneNode(true));
  items.forEach((item, index) => fill(parent.children[index], item));
}

function time(seconds) {
  if (seconds === null) return "";
  if (seconds > NEVER) return "never";
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${number(Math.round(seconds / 60))} min`;
}

export function showStatus(status) {
  document.body.dataset.status = status;
  setText($("status"), STATUSES[status]);
}

export function showPools(pools, chosen) {
  const wanted = $("filter").value.trim().toLowerCase();
  const matches = (pool) => pool.name.toLowerCase().includes(wanted);
  list($("pools"), "pool", pools, (row, pool) => {
    const [radio, name, svg, count, trouble] = row.children;
    Object.assign(radio, { value: pool.type_name, checked: pool === chosen });
    Object.assign(row, { hidden: !matches(pool), title: pool.type_name });
    row.classList.toggle("mild", pool.warnings.every((it) => it.is_mild));
    setText(name, pool.name);
    setText(count, number(pool.live));
    setText(trouble, pool.warnings.map((it) => it.title).join(", "));
    if (!row.hidden) drawSparkline(svg, pool.samples);
  });
  $("no-pools").hidden = pools.some(matches);
  setText($("no-pools"), pools.length ? "No pool has such a name." : "The game has no pools yet.");
  const live = pools.reduce((sum, pool) => sum + pool.live, 0);
  setText($("totals"), `${number(live)} live in ${pools.length} ${pools.length === 1 ? "pool" : "pools"}`);
}

export function showWarnings(pools) {
  const warnings = pools.flatMap((pool) => pool.warnings.map((it) => ({ ...it, pool })));
  warnings.sort((a, b) => a.is_mild - b.is_mild);
  list($("warnings"), "warning", warnings, (item, { pool, title, text, is_mild }) => {
    item.classList.toggle("mild", is_mild);
    item.children[0].value = pool.type_name;
    setText(item.children[0], `${pool.name} ${title}`);
    setProse(item.children[1], text);
  });
  $("no-warnings").hidden = warnings.length > 0;
  setText($("warnings-title"), warnings.length ? `Warnings (${warnings.length})` : "Warnings");
}

export function showLeaks({ pools, leaks: { lines, older_than }, seconds_still }) {
  const traced = pools.filter((pool) => pool.is_tracing).length;
  Object.assign($("trace"), { checked: traced > 0 && traced === pools.length, indeterminate: traced % pools.length > 0 });
  list($("leaks"), "leak", lines, (row, it) => setCells(row, [it.site, it.pool, number(it.count), time(it.oldest)]));
  $("leaks-table").hidden = lines.length === 0;
  let note = `None so far. An object is listed once it is ${older_than} s old, if it has no timer and was spawned while tracing.`;
  if (seconds_still === null) note = "Ages are in ticked time, and no pool has been ticked. Call `tick` every frame.";
  if (lines.length) note = "These have no timer. Some may be meant to last: a leak's count grows until its pool is full.";
  if (!traced) note = "Turn tracing on, and objects that are spawned and never released are listed here by line.";
  setProse($("leaks-note"), note);
}

export function showDetail(pool) {
  $("detail").hidden = $("contents").hidden = !pool;
  if (!pool) return;
  setText($("name"), pool.name);
  list($("settings"), "setting", pool.settings, setText);
  list($("counts"), "count", COUNTS, (pair, count) => {
    pair.className = count;
    setCells(pair, [count, number(pool[count])]);
  });
  chart.draw(pool.samples);
}

function childrenOf({ children, child_count }) {
  const names = children.map((it) => it.replace(/^AnyHandle<(.*)>\(slot (\d+), generation (\d+).*$/, "$1 $2 · $3"));
  const more = child_count - children.length;
  return [...names, ...(more ? [`and ${number(more)} more`] : [])].join("\n");
}

export function showObjects(pool, { objects, isAway }) {
  const rows = objects.map((it) => [
    `${it.slot} · ${it.generation}`,
    it.prefab ?? "",
    it.seconds_left === null ? "no timer" : time(it.seconds_left),
    it.site ?? "",
    time(it.age),
    childrenOf(it),
    it.fields ?? "",
  ]);
  list($("objects"), "object", rows, setCells);
  for (const row of $("objects-table").rows) {
    [...row.cells].forEach((cell, column) => (cell.hidden = rows.every((texts) => !texts[column])));
  }
  let note = objects[0]?.fields === null ? "To see the fields, put `#[pool(implements(Debug))]` on the type." : "";
  if (!objects.length) note = pool.live ? "No object is live from this slot on." : "No object is live.";
  if (isAway) note = "This pool's objects are shown once the game runs.";
  setProse($("objects-note"), note);
}
