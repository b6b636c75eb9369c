// The charts. Each is 120 samples wide and 100 high, with the newest sample on the right.

import { number } from "./dom.js";

const WIDTH = 120;
const SAMPLES_PER_SECOND = 2;
const LINES = ["live", "idle", "waiting"];
const MARKS = ["misses", "rejected", "evicted"];

const xOf = (samples, index) => WIDTH - samples.length + 1 + index;
const most = (samples, series) => Math.max(0, ...samples.map((sample) => sample[series]));

// The least round number that is no lower than `value`, and whose half is whole.
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [1, 2, 3, 4, 6, 8, 10].map((it) => it * power).find((it) => it >= value && it > 0 && it % 2 === 0);
}

function drawLine(svg, samples, series, top) {
  const points = samples.map((it, index) => `${xOf(samples, index)} ${(100 - (100 * it[series]) / top).toFixed(1)}`);
  const line = `M${points.join("L")}`;
  svg.querySelector(`.line.${series}`).setAttribute("d", line);
  svg.querySelector(`.area.${series}`)?.setAttribute("d", `${line}V100H${xOf(samples, 0)}Z`);
}

// However short the history is, it takes the whole width.
export function drawSparkline(svg, samples) {
  svg.setAttribute("viewBox", `${xOf(samples, 0)} 0 ${Math.max(1, samples.length - 1)} 100`);
  drawLine(svg, samples, "live", Math.max(1, most(samples, "live")));
}

export class Chart {
  #samples = [];
  // Where the pointer or the arrow keys have put the cursor, from 0 to `WIDTH`.
  #pointer = null;

  constructor(element) {
    this.element = element;
    this.plot = element.querySelector("#plot");
    this.plot.onpointermove = ({ clientX }) => {
      const { left, width } = this.plot.getBoundingClientRect();
      this.#point(Math.round((WIDTH * (clientX - left)) / width));
    };
    this.plot.onpointerleave = element.onblur = () => this.#point(null);
    element.onfocus = () => this.#point(this.#pointer ?? WIDTH);
    element.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, Home: -WIDTH, End: WIDTH }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      this.#point(Math.min(Math.max((this.#pointer ?? WIDTH) + step, xOf(this.#samples, 0)), WIDTH));
    };
  }

  draw(samples) {
    this.#samples = samples;
    const peaks = LINES.map((series) => most(samples, series));
    const top = ceiling(Math.max(...peaks));
    const [full, half] = this.element.querySelector("#scale").children;
    [full.textContent, half.textContent] = [number(top), number(top / 2)];
    for (const series of LINES) drawLine(this.plot, samples, series, top);
    this.plot.querySelector(".waiting").toggleAttribute("hidden", most(samples, "waiting") === 0);
    for (const series of MARKS) {
      const marks = samples.map((it, index) => (it[series] ? `M${xOf(samples, index)} 0h-.8v1h.8Z` : ""));
      this.element.querySelector(`.marks.${series}`).setAttribute("d", marks.join(""));
    }
    this.element.ariaLabel = `In the last minute, at most ${LINES.map((it, at) => `${peaks[at]} ${it}`).join(", ")}`;
    this.#point(this.#pointer);
  }

  #point(x) {
    this.#pointer = x;
    const sample = x === null ? undefined : this.#samples[x - xOf(this.#samples, 0)];
    const values = sample && [...LINES, ...MARKS].map((series) => `${number(sample[series])} ${series}`);
    this.plot.querySelector(".cursor").setAttribute("d", sample ? `M${x} 0V100` : "");
    const readout = sample ? `${(WIDTH - x) / SAMPLES_PER_SECOND} s ago: ${values.join(", ")}` : "";
    this.element.querySelector("#readout").textContent = readout;
    Object.assign(this.element, { ariaValueNow: x ?? WIDTH, ariaValueText: readout });
  }
}
