// Asking the game, and what the page knows about it.

const BETWEEN_QUESTIONS = 500;

export const game = {
  // One of "connecting", "running", "still", "paused" and "ended".
  status: "connecting",
  // The game's name for this run, and when the page saw it replace an earlier run.
  run: null,
  restartedAt: null,
  pools: [],

  get isAnswering() {
    return this.status === "running" || this.status === "still";
  },

  nameOf(typeName) {
    return this.pools.find((pool) => pool.type_name === typeName)?.name ?? typeName;
  },

  // The number of the oldest sample that the page needs. The newest that it has was unfinished.
  get firstWantedSample() {
    return this.pools.length ? Math.min(...this.pools.map((pool) => pool.last_sample)) : 0;
  },

  // Takes in the game's state, and joins its new samples to those that the page has.
  update({ run, pools, seconds_still }) {
    const earlier = new Map(run === this.run ? this.pools.map((it) => [it.type_name, it]) : []);
    for (const pool of pools) {
      const { samples = [], last_sample = 0 } = earlier.get(pool.type_name) ?? {};
      const repeated = last_sample - (pool.last_sample - pool.samples.length);
      const kept = samples.slice(0, Math.max(0, samples.length - repeated));
      pool.samples = [...kept, ...pool.samples].slice(-pool.sample_count);
    }
    if (this.run && run !== this.run) this.restartedAt = new Date();
    Object.assign(this, { run, pools, status: seconds_still > 1 ? "still" : "running" });
  },
};

// Asks one question again and again, and returns a function that asks it at once. `question` gives
// a path and its parameters, or nothing if there is nothing to ask. `onSilence` hears "paused" or
// "ended".
export function poll({ question, onAnswer, onSilence, patience }) {
  let timer, request;
  return async function ask() {
    // Only the newest question counts, and only it asks the next.
    clearTimeout(timer);
    request?.abort();
    const own = (request = new AbortController());
    const [path, parameters] = question() || [];
    let answer, silence;
    if (path) {
      const limits = patience ? [AbortSignal.timeout(patience)] : [];
      const signal = AbortSignal.any([own.signal, ...limits]);
      try {
        answer = await (await fetch(`${path}?${new URLSearchParams(parameters)}`, { signal })).json();
        silence = "paused";
      } catch {
        silence = signal.aborted ? "paused" : "ended";
      }
    }
    if (own !== request) return;
    timer = setTimeout(ask, BETWEEN_QUESTIONS);
    if (answer) onAnswer(answer, parameters);
    else if (silence) onSilence?.(silence);
  };
}
