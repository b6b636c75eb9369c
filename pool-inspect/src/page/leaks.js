// Asks for the lines whose objects may have leaked, and shows them.

import { $, list, number, setCells, setProse, takeWhole, time } from "./dom.js";
import { game, poll } from "./game.js";

let olderThan = takeWhole($("older"));
let found = null;
let isTicked = false;

const ask = poll({
  question: () => game.isAnswering && ["leaks", { older: olderThan }],
  onAnswer(answer) {
    found = answer;
    showLeaks(isTicked);
  },
});

export function showLeaks(hasBeenTicked) {
  isTicked = hasBeenTicked;
  const [traced, all] = [game.pools.filter((pool) => pool.is_tracing).length, game.pools.length];
  if (!("isSwitching" in $("trace").dataset)) {
    Object.assign($("trace"), { checked: traced > 0 && traced === all, indeterminate: traced % all > 0 });
  }
  $("trace").disabled = $("older").disabled = game.status === "ended" || all === 0;

  const isCurrent = found?.run === game.run && found.older_than === olderThan;
  const lines = isCurrent ? found.lines : [];
  list($("leaks"), "leak", lines, (row, it) => setCells(row, [it.site, it.pool, number(it.count), time(it.oldest)]));
  $("leaks-table").hidden = lines.length === 0;
  setProse($("leaks-note"), noteOn(lines, traced > 0, isCurrent));
}

function noteOn(lines, isTracing, isCurrent) {
  if (lines.length && !isTracing) return "Tracing is off, so objects that are spawned now will not be listed.";
  if (lines.length) return "These have no timer. Some may be meant to last: a leak's count grows until its pool is full.";
  if (!isTracing) return "Turn tracing on, and objects that are spawned and never released are listed here by line.";
  if (!isCurrent) return game.isAnswering ? "Searching…" : "The search goes on once the game runs.";
  if (!isTicked) return "Ages are in ticked time, and no pool has been ticked. Call `tick` every frame.";
  return `None so far. An object is listed once it is ${olderThan} s old, if it has no timer and was spawned while tracing.`;
}

$("older").onchange = () => {
  olderThan = takeWhole($("older"));
  showLeaks(isTicked);
  ask();
};

ask();
