// The list of a pool's objects, one page at a time.

import { hashOf } from "./address.js";
import { $, list, setProse, setText, takeWhole, time, watchAttention } from "./dom.js";
import { game, poll } from "./game.js";
import { labelOf, remember, showChildren } from "./object.js";

let pool;
let isInView = false;
// The page to turn to, as `{ from }` or `{ before }`, until the game has sent it.
let turn = null;
// The page that is shown, as the game sent it. Each object may have gained `isDead`.
let page = null;

// The rows also stay while the user is at them, so that a click or a key never lands on another object.
const isAtRows = watchAttention($("objects"));
const keepsRows = () => !turn && page.objects.length > 0 && ($("hold").checked || isAtRows());

const ask = poll({
  question() {
    if (!pool || !isInView || !game.isAnswering) return;
    const only = keepsRows() && { only: page.objects.map((it) => it.id) };
    return ["objects", { pool: pool.type_name, ...(only || turn || { from: page.first_slot }) }];
  },
  onAnswer(answer, { only }) {
    if (only) updateRows(answer);
    else if (!keepsRows()) {
      if (turn) $("slot").value = answer.first_slot;
      [page, turn] = [answer, null];
    }
    draw();
  },
});

function updateRows({ run, objects }) {
  const live = new Map(run === page.run ? objects.map((it) => [it.id, it]) : []);
  page.objects = page.objects.map((shown) => {
    const now = live.get(shown.id);
    if (!now) return { ...shown, isDead: true };
    return $("hold").checked ? { ...shown, children: now.children, isDead: false } : now;
  });
}

function turnTo(wanted) {
  turn = wanted;
  draw();
  ask();
}

export function showList(chosen, isShown) {
  const [isOtherPool, wasInView] = [chosen?.type_name !== pool?.type_name, isInView];
  [pool, isInView] = [chosen, isShown];
  $("contents").hidden = !pool;
  if (isOtherPool) {
    [page, turn] = [null, { from: 0 }];
    $("slot").value = 0;
    $("objects").style.minHeight = "";
  }
  const isBack = isInView && !wasInView;
  if (isOtherPool || isBack) ask();
  if (!pool) return;
  draw();
  if (isBack && page) $("contents").scrollIntoView();
}

function draw() {
  const objects = page?.objects ?? [];
  const isOver = page !== null && (game.status === "ended" || page.run !== game.run);
  list($("objects"), "object", objects, (row, object) => drawRow(row, object, isOver || object.isDead));
  // The list never shrinks, because a shorter page would move what the user has scrolled to.
  if (isInView) $("objects").style.minHeight = `${$("objects").offsetHeight}px`;

  // A button that is `disabled` would lose the focus.
  $("previous").ariaDisabled = !game.isAnswering || !page?.first_slot;
  $("next").ariaDisabled = !game.isAnswering || (page?.next_slot ?? null) === null;
  $("slot").disabled = $("hold").disabled = !game.isAnswering;
  setProse($("objects-note"), noteOn(objects));
}

function drawRow(row, object, isDead) {
  const [link, mark, facts, children, fields] = row.children;
  row.classList.toggle("dead", Boolean(isDead));
  link.href = hashOf({ pool: pool.type_name, object: object.id, run: page.run });
  link.onclick = () => remember({ pool: pool.type_name, object: object.id, run: page.run }, object);
  setText(link, labelOf(object));
  setText(mark, isDead ? "dead" : "");
  setText(facts, [
    object.prefab,
    object.seconds_left === null ? "no timer" : `${time(object.seconds_left)} left`,
    object.site && `${time(object.age)} old, from ${object.site}`,
  ].filter(Boolean).join(" · "));
  showChildren(children, object.children, page.run);
  // If no object has fields, the note above the list says why.
  setProse(fields.lastChild, page.objects.some((it) => it.fields !== null) ? object.why_no_fields ?? "" : "");
  setText(fields.firstChild, object.fields ?? "");
}

function noteOn(objects) {
  if (game.status === "ended") return objects.length ? "These were the objects when the game ended." : "The game has ended.";
  if (!page) return game.isAnswering ? "Looking…" : "This pool's objects are shown once the game runs.";
  if (page.run !== game.run) return "These objects are from an earlier run.";
  if (!objects.length) return page.first_slot > 0 ? "No object is live from this slot on." : "No object is live.";
  if (objects.every((it) => it.fields === null)) return objects[0].why_no_fields;
  if ($("hold").checked) return "These values are held. An object that dies is marked.";
  return isAtRows() ? "These rows stay while you are on them." : "Open an object to follow it.";
}

const isEnabled = (button) => button.ariaDisabled !== "true";
$("slot").onchange = () => turnTo({ from: takeWhole($("slot")) });
$("previous").onclick = () => isEnabled($("previous")) && turnTo({ before: page.first_slot });
$("next").onclick = () => isEnabled($("next")) && turnTo({ from: page.next_slot });
$("hold").onchange = () => turnTo(turn);
addEventListener("resize", () => ($("objects").style.minHeight = ""));
