// Keeps what the page shows in the tab's history entry, so that Back and a reload bring it back.

/** Browsers refuse a much larger entry. */
const MAX_KEPT_BYTES = 8_000_000;

export function keep(sources) {
  const size = sources.reduce((sum, { bytes }) => sum + bytes.length, 0);
  try {
    history.replaceState(size > MAX_KEPT_BYTES ? { isLost: true } : { sources }, "");
  } catch {
    // Safari limits how often an entry may change. The result is on the page all the same.
  }
}

/** Calls back with `{ sources }`, or `{ isLost }` if they were too large, once the browser has restored the controls. */
export function onReturn(restore) {
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted && history.state) restore(history.state);
  });
}
