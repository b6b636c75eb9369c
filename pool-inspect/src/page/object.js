// The view of one object. It stays on that object, and keeps its last values once it has died.

import { hashOf } from "./address.js";
import { $, list, number, setCells, setProse, setText, time, timeOfDay } from "./dom.js";
import { game, poll } from "./game.js";

const MOST_REMEMBERED = 200;
// A group of fields goes on one line if that line is no longer than this.
const SHORT_LINE = 44;

// The last values of the objects that have been opened, by their address, so that going back to
// one that has died still shows them.
const lastSeen = new Map();
// The address of the object in view, and whether it is live. That is `null` until the game has said.
let followed = null;
let isLive = null;

export const labelOf = ({ slot, generation }) => `slot ${slot} · generation ${generation}`;

export function remember(address, object, at = null) {
  const key = hashOf(address);
  if (!at && lastSeen.has(key)) return;
  lastSeen.delete(key);
  lastSeen.set(key, { object, at });
  if (lastSeen.size > MOST_REMEMBERED) lastSeen.delete(lastSeen.keys().next().value);
}

const ask = poll({
  question: () => followed?.run === game.run && ["object", { pool: followed.pool, id: followed.object }],
  onAnswer({ run, objects: [object] }) {
    // A dead object is still asked for, since a rollback can bring it back.
    isLive = run === followed.run && object !== undefined;
    if (isLive) remember(followed, object, new Date());
    draw();
  },
});

export function showObject({ pool, object, run }) {
  const address = object ? { pool, object, run } : null;
  const isOther = JSON.stringify(address) !== JSON.stringify(followed);
  if (isOther) {
    [followed, isLive] = [address, null];
    ask();
  }
  if (!followed) return;
  draw();
  if (isOther) {
    $("object-name").focus({ preventScroll: true });
    for (const scroller of [document.scrollingElement, document.querySelector("main")]) scroller.scrollTop = 0;
  }
}

function fate(seen) {
  const when = seen?.at ? `, from ${timeOfDay(seen.at)}` : "";
  const values = seen ? ` These are the last values that were seen${when}.` : "";
  if (followed.run !== game.run) return ["dead", `This object is from an earlier run of the game.${values}`];
  if (game.status === "ended") return ["dead", `The game has ended.${values}`];
  if (isLive === null) return ["unknown", game.isAnswering ? "Looking…" : "It is shown once the game runs."];
  if (isLive) return ["live", "Live"];
  return ["dead", seen ? `This object has died.${values}` : "This object is not live, and this page has not seen it."];
}

function draw() {
  const [seen, name] = [lastSeen.get(hashOf(followed)), game.nameOf(followed.pool)];
  const [kind, words] = fate(seen);
  const object = seen?.object;
  $("object-view").dataset.fate = kind;
  $("back").href = hashOf({ pool: followed.pool });
  setText($("back"), `← The pool of ${name}`);
  setText($("object-name"), object ? `${name}, ${labelOf(object)}` : name);
  setText($("fate"), words);
  $("object-values").hidden = !object;
  if (!object) return;

  list($("object-facts"), "count", [
    ["prefab", object.prefab ?? "none"],
    ["time left", object.seconds_left === null ? "no timer" : time(object.seconds_left)],
    ["age", object.age === null ? "not traced" : time(object.age)],
    ["spawned at", object.site ?? "not traced"],
  ], setCells);
  showChildren($("children"), object.children, followed.run);
  $("family").hidden = $("children").children.length === 0;
  setText($("children-title"), kind === "dead" ? "Children when it was last seen" : "Children");
  list($("fields"), "line", joinShortGroups(object.fields ?? "").match(/.*\n|.+/g) ?? [], (line, text) => {
    setText(line, text);
    // A line that wraps goes on to the right of its own indentation.
    line.style.setProperty("--hang", `${Math.min(text.search(/[^ ]|$/), 16) + 2}ch`);
  });
  setProse($("fields-note"), object.why_no_fields ?? "");
}

// Fills `parent` with a link to each child that is listed, and says how many are not.
export function showChildren(parent, { first, count, is_crowd, is_unread }, run) {
  const items = first.map((child) => {
    const text = `${child.pool ? game.nameOf(child.pool) : "In another host:"} ${child.slot} · ${child.generation}`;
    if (!child.pool) return { text };
    const href = hashOf({ pool: child.pool, object: child.id, run });
    return { text: child.is_live ? text : `${text} (dead)`, href };
  });
  const others = (is_crowd ? "at least " : "") + number(count - first.length);
  if (count > first.length) items.push({ text: `and ${others} more` });
  if (is_unread) items.push({ text: "Children are not listed, since that panics or takes too long." });
  list(parent, "child", items, ({ firstChild: link }, { text, href }) => {
    setText(link, text);
    if (href) link.href = href;
    else link.removeAttribute("href");
  });
}

// `{:#?}` puts even the two numbers of a vector on lines of their own. This joins each short group
// inside the object into one line.
function joinShortGroups(text) {
  const innermost = /^( +)(.*[{([])\n((?:\1 {4}\S.*,\n)+)\1([})\]],)$/gm;
  const join = (whole, indent, opening, inside, closing) => {
    const space = opening.endsWith("{") ? " " : "";
    const items = inside.trim().replace(/\n +/g, " ").slice(0, -1);
    const line = opening + space + items + space + closing;
    return line.length <= SHORT_LINE ? indent + line : whole;
  };
  const joined = text.replace(innermost, join);
  return joined === text ? text : joinShortGroups(joined);
}
