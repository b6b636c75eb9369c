// The part of the URL after the `#`, which says what the page shows: a pool, or one object in it.
// An object's address names the run too, because the next run gives out the same handles again.

export function address() {
  const { pool, object, run } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { pool, object, run };
}

export const hashOf = (parts) => `#${new URLSearchParams(parts)}`.replaceAll("%3A", ":");
