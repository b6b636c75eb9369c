// Shows the list of pools, their warnings, and the counts and prefabs of the chosen pool.

import { hashOf } from "./address.js";
import { Chart, drawSparkline } from "./chart.js";
import { $, copyOf, list, number, setCells, setProse, setText, watchAttention } from "./dom.js";

const COUNTS = ["live", "idle", "waiting", "peak", "spawned", "misses", "rejected", "evicted"];

const chart = new Chart($("chart"));
const isReadingWarnings = watchAttention($("warnings"));

export function showPools(pools, chosen) {
  const wanted = $("filter").value.trim().toLowerCase();
  const matches = (pool) => pool.name.toLowerCase().includes(wanted);
  list($("pools"), "pool", pools, (row, pool) => {
    const [radio, name, svg, count, trouble] = row.children;
    Object.assign(radio, { value: pool.type_name, checked: pool === chosen });
    Object.assign(row, { hidden: !matches(pool), title: pool.type_name });
    setText(name, pool.name);
    setText(count, number(pool.live));
    setText(trouble, pool.warnings.filter((it) => !it.is_mild).map((it) => it.title).join(", "));
    if (!row.hidden) drawSparkline(svg, pool.samples);
  });
  $("no-pools").hidden = pools.some(matches);
  setText($("no-pools"), pools.length ? "No pool has such a name." : "The game has no pools yet.");
  const live = pools.reduce((sum, pool) => sum + pool.live, 0);
  setText($("totals"), `${number(live)} live in ${pools.length} ${pools.length === 1 ? "pool" : "pools"}`);
}

// The element of each warning on the page, by its key. A warning keeps its element while it lasts.
const warningItems = new Map();

export function showWarnings(pools) {
  const warnings = new Map();
  for (const pool of pools) {
    for (const warning of pool.warnings) {
      // A pool may have several warnings with one title, such as one for each rebuilt field.
      let key = `${pool.type_name} ${warning.title}`;
      while (warnings.has(key)) key += "+";
      warnings.set(key, { ...warning, pool });
    }
  }
  // While the user is at the warnings, none of them goes or moves.
  const mayMove = !isReadingWarnings();
  for (const [key, item] of warningItems) {
    item.classList.toggle("over", !warnings.has(key));
    if (mayMove && !warnings.has(key)) {
      item.remove();
      warningItems.delete(key);
    }
  }
  [...warnings].sort(([, a], [, b]) => a.is_mild - b.is_mild).forEach(([key, warning], index) => {
    if (!warningItems.has(key)) warningItems.set(key, $("warnings").appendChild(copyOf("warning")));
    const [item, occupant] = [warningItems.get(key), $("warnings").children[index]];
    if (mayMove && occupant !== item) occupant.before(item);
    const [link, text] = item.children;
    item.classList.toggle("mild", warning.is_mild);
    link.href = hashOf({ pool: warning.pool.type_name });
    setText(link, `${warning.pool.name} ${warning.title}`);
    setProse(text, warning.text);
  });
  const serious = [...warnings.values()].filter((it) => !it.is_mild).length;
  setText($("warnings-title"), serious ? `Warnings (${serious})` : "No warnings");
}

export function showDetail(pool) {
  $("detail").hidden = !pool;
  if (!pool) return;
  setText($("name"), pool.name);
  list($("settings"), "setting", pool.settings, setText);
  list($("counts"), "count", COUNTS, (pair, count) => {
    pair.className = count;
    setCells(pair, [count, number(pool[count])]);
  });
  chart.draw(pool.samples);
}

export function showPrefabs(prefabs) {
  const { rows = [], left_out = 0 } = prefabs ?? {};
  $("prefabs-table").hidden = rows.length === 0;
  list($("prefabs"), "prefab", rows, (row, it) => {
    const live = number(it.live) + (it.max_live === null ? "" : ` of ${number(it.max_live)}`);
    setCells(row, [it.name, live, ...[it.prewarm, it.misses, it.rejected].map(number)]);
  });
  setText($("prefabs-note"), left_out ? `${number(left_out)} prefabs with fewer misses are left out.` : "");
}
