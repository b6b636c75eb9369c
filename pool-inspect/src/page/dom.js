// Helpers for changing the page. The game's words reach the page only as text, never as markup.
// Elements are changed and not replaced, so that the focus and a selection stay.

export const $ = (id) => document.getElementById(id);
export const number = new Intl.NumberFormat("en").format;

const NEVER = 1e19;

export function time(seconds) {
  if (seconds > NEVER) return "never";
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${number(Math.round(seconds / 60))} min`;
}

export const timeOfDay = (date) => date.toLocaleTimeString("en-GB");

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// What is between backticks is set as code.
export function setProse(element, text) {
  if (element.dataset.prose === text) return;
  element.dataset.prose = text;
  const code = (part) => Object.assign(document.createElement("code"), { textContent: part });
  element.replaceChildren(...text.split("`").map((part, index) => (index % 2 ? code(part) : part)));
}

export function setCells(parent, texts) {
  texts.forEach((text, index) => setText(parent.children[index], text));
}

export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

// Gives `parent` a copy of the template for each item.
export function list(parent, template, items, fill) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append(copyOf(template));
  items.forEach((item, index) => fill(parent.children[index], item));
}

// Reads a whole number from a field, and writes it back so that the field shows what is used.
export function takeWhole(input) {
  const whole = Math.min(Math.max(Math.floor(input.valueAsNumber) || 0, 0), 2 ** 31);
  input.value = whole;
  return whole;
}

// Returns a function that says whether the user is pointing at `element` or has the focus in it.
export function watchAttention(element) {
  let isPointedAt = false;
  element.addEventListener("pointerenter", () => (isPointedAt = true));
  element.addEventListener("pointerleave", () => (isPointedAt = false));
  return () => isPointedAt || element.contains(document.activeElement);
}
