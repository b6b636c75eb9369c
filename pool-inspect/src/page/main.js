// Asks the game twice a second, and takes the user's choices.

import { $, showDetail, showLeaks, showObjects, showPools, showStatus, showWarnings } from "./view.js";

const BETWEEN_QUESTIONS = 500;
// A game that a debugger has stopped does not even say that it is paused.
const PATIENCE = 2500;

let state = null;
// The type of the pool that is shown. It is kept in the address, so it outlasts a reload.
let chosen = new URLSearchParams(location.hash.slice(1)).get("pool");
// The first slot of each earlier page of objects, and where the next begins.
let earlierSlots = [];
let nextSlot = null;
let isPageStale = true;
// Only the newest question counts, and asks the next.
let question = 0;
let timer;

const whole = (input) => Math.min(Math.max(Math.floor(input.valueAsNumber) || 0, 0), 2 ** 31);
const indexOfChosen = () => Math.max(0, state?.pools.findIndex((pool) => pool.type_name === chosen) ?? 0);

async function ask() {
  clearTimeout(timer);
  const [own, pool] = [++question, indexOfChosen()];
  const query = new URLSearchParams({ pool, slot: whole($("slot")), older: whole($("older")) });
  let answer, status;
  try {
    answer = await (await fetch(`state?${query}`, { signal: AbortSignal.timeout(PATIENCE) })).json();
    status = answer ? (answer.seconds_still > 1 ? "still" : "running") : "paused";
  } catch (error) {
    status = error.name === "TimeoutError" ? "paused" : "ended";
  }
  if (own !== question) return;
  timer = setTimeout(ask, BETWEEN_QUESTIONS);
  showStatus(status);
  $("trace").disabled = status === "ended" || !(answer ?? state);
  if (!answer) return;

  if (!state) chosen ??= answer.pools.find((it) => it.warnings.some((warning) => !warning.is_mild))?.type_name;
  state = answer;
  $("download").disabled = false;
  showWarnings(state.pools);
  showLeaks(state);
  showChosen();
  if (state.page && pool === indexOfChosen() && (isPageStale || !$("hold").checked)) showPage(state.pools[pool], state.page);
}

function showChosen() {
  const pool = state.pools[indexOfChosen()];
  showPools(state.pools, pool);
  showDetail(pool);
}

function showPage(pool, page) {
  [nextSlot, isPageStale] = [page.next_slot, false];
  showObjects(pool, page);
  // A button that is `disabled` would lose the focus.
  $("next").ariaDisabled = nextSlot === null;
  $("previous").ariaDisabled = whole($("slot")) === 0;
}

function turnTo(slot) {
  $("slot").value = slot;
  [nextSlot, isPageStale] = [null, true];
  ask();
}

function choose({ target: { value } }) {
  if (!value) return;
  [chosen, earlierSlots] = [value, []];
  history.replaceState(null, "", `#${new URLSearchParams({ pool: chosen })}`);
  showChosen();
  if (["paused", "ended"].includes(document.body.dataset.status)) showObjects({}, { objects: [], isAway: true });
  turnTo(0);
}

$("pools").onchange = $("warnings").onclick = choose;
$("filter").oninput = () => state && showChosen();
$("older").onchange = ask;
$("slot").onchange = () => {
  earlierSlots = [];
  turnTo(whole($("slot")));
};
$("previous").onclick = () => turnTo(earlierSlots.pop() ?? 0);
$("next").onclick = () => {
  if (nextSlot === null) return;
  earlierSlots.push(whole($("slot")));
  turnTo(nextSlot);
};
$("trace").onchange = () => {
  // An answer that is on its way would put the switch back.
  question++;
  clearTimeout(timer);
  const options = { method: "POST", signal: AbortSignal.timeout(PATIENCE) };
  fetch(`trace/${$("trace").checked ? "on" : "off"}`, options).then(ask, ask);
};
// It is made here, so that it can still be had once the game has ended.
$("download").onclick = () => {
  const href = `data:application/toml,${encodeURIComponent(state.config)}`;
  Object.assign(document.createElement("a"), { href, download: "pools.toml" }).click();
};

ask();
