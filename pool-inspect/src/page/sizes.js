// The dialog with the suggested sizes. Its files are made here, so that they can still be had once
// the game has ended.

import { $, list, number, setCells, setProse, setText } from "./dom.js";

const PLACES = { config: "pools.toml", patch: "prefab-sizes.toml", code: "your code" };
const MOST_NAMES = 5;

export function showSizes({ rows, rows_left_out, rising, config, patch }) {
  const isRaised = (row) => row.next > row.prewarm;
  $("open-sizes").disabled = false;
  $("sizes-table").hidden = rows.length === 0;
  list($("size-rows"), "size", rows, (row, it) => setCells(row, [
    it.prefab === null ? it.pool : `${it.pool}: ${it.prefab}`,
    number(it.misses),
    isRaised(it) ? `${number(it.prewarm)} → ${number(it.next)}` : number(it.prewarm),
    isRaised(it) ? PLACES[it.place] : "",
  ]));

  const names = rising.slice(0, MOST_NAMES).join(", ") + (rising.length > MOST_NAMES ? " and others" : "");
  const hint = `Play longer before you use these. The next run may miss again, since a peak rose in the last 30 seconds in: ${names}.`;
  setText($("rising"), rising.length ? hint : "");
  list($("size-notes"), "note", [
    rows.length === 0 && "No spawn has had to build an object, so no size needs to change.",
    rows_left_out > 0 && `The table leaves out ${number(rows_left_out)} rows. The files leave out none.`,
    rows.some((it) => isRaised(it) && it.place === "code") && "For a prefab that is added in code, pass the number to `Prefab::prewarm`.",
    rows.some((it) => !isRaised(it)) && "Where there is no arrow, a higher `prewarm` would not help. Prewarm before play begins, raise `max_idle`, or drain a watched pool.",
  ].filter(Boolean), setProse);
  showFile($("config-file"), PLACES.config, config);
  showFile($("patch-file"), PLACES.patch, patch);
}

function showFile(element, download, text) {
  element.hidden = !text;
  setText(element.querySelector("pre"), text);
  element.querySelector("button").onclick = () => {
    const href = `data:application/toml,${encodeURIComponent(text)}`;
    Object.assign(document.createElement("a"), { href, download }).click();
  };
}

$("open-sizes").onclick = () => $("sizes").showModal();
$("close-sizes").onclick = () => $("sizes").close();
