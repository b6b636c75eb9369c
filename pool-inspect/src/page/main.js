// Starts the page, follows its address, and keeps its parts in step with the game.

import { address, hashOf } from "./address.js";
import { $, setText, timeOfDay } from "./dom.js";
import { game, poll } from "./game.js";
import { showLeaks } from "./leaks.js";
import { showList } from "./list.js";
import { showObject } from "./object.js";
import { showDetail, showPools, showPrefabs, showWarnings } from "./pools.js";
import { showSizes } from "./sizes.js";

// A game that a debugger has stopped does not even say that it is paused.
const PATIENCE = 2500;
const STATUSES = {
  connecting: "Connecting…",
  running: "Running",
  still: "Paused: the pools are not being ticked",
  paused: "Paused: the game is playing no frames",
  ended: "The game has ended. Waiting for it to start again",
};

let state = null;
// The type of the pool to show while the address names none.
let defaultPool;

function chosenPool() {
  const named = (key, name) => game.pools.find((pool) => pool[key] === name);
  const { pool } = address();
  if (pool) return named("type_name", pool) ?? named("name", pool);
  const isTroubled = (pool) => pool.warnings.some((it) => !it.is_mild);
  const chosen = named("type_name", defaultPool) ?? game.pools.find(isTroubled) ?? game.pools[0];
  defaultPool = chosen?.type_name;
  return chosen;
}

function show() {
  const [pool, { pool: wanted, object }] = [chosenPool(), address()];
  const isNewRun = game.restartedAt && game.status !== "ended";
  Object.assign(document.body.dataset, { status: game.status, view: object ? "object" : "pool" });
  setText($("status"), STATUSES[game.status]);
  setText($("new-run"), isNewRun ? `New run since ${timeOfDay(game.restartedAt)}` : "");
  if (!state) return;

  setText($("no-such-pool"), wanted && !pool ? `The game has no pool called ${wanted}.` : "");
  showPools(game.pools, pool);
  showWarnings(game.pools);
  showLeaks(state.seconds_still !== null);
  showSizes(state.sizes);
  showDetail(pool);
  showPrefabs(state.prefabs?.pool === pool?.type_name ? state.prefabs : null);
  showList(pool, !object);
  showObject({ ...address(), pool: pool?.type_name ?? wanted });
}

const ask = poll({
  patience: PATIENCE,
  question() {
    const pool = chosenPool()?.type_name ?? "";
    return ["state", { pool, run: game.run, since: game.firstWantedSample, sizes: state?.sizes_digest ?? "" }];
  },
  onAnswer(answer) {
    const isFirst = !state;
    state = { ...answer, sizes: answer.sizes ?? state.sizes };
    game.update(answer);
    show();
    // The first question could not name the chosen pool, so its answer lacks that pool's prefabs.
    if (isFirst) ask();
  },
  onSilence(status) {
    game.status = status;
    show();
  },
});

onhashchange = () => {
  show();
  ask();
};
$("pools").onclick = ({ target }) => {
  if (!target.value) return;
  // The arrow keys pass through many pools, which should not each be a step in the history.
  const hash = hashOf({ pool: target.value });
  if (address().object) location.assign(hash);
  else location.replace(hash);
};
$("filter").oninput = show;
$("trace").onchange = ({ target }) => {
  // Until the game has heard, its answers would put the switch back.
  target.dataset.isSwitching = "";
  const options = { method: "POST", signal: AbortSignal.timeout(PATIENCE) };
  const finish = () => {
    delete target.dataset.isSwitching;
    ask();
  };
  fetch(`trace/${target.checked ? "on" : "off"}`, options).then(finish, finish);
};

ask();
