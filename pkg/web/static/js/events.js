/** @import { Event } from "../../api" */
import { call } from "./api.js";
import { pause } from "./time.js";

// Pawl sends a heartbeat every 15 s, so a longer silence is a connection that has died unannounced.
const longestSilence = 40_000;
const longestRetry = 8_000;

/** @type {string | undefined} */
let lastId;

/**
 * Follows the ledger until the signal aborts. After a break it comes back, and is sent what it missed.
 * @param {AbortSignal} signal
 * @param {(event: Event) => void} onEvent
 * @param {(connected: boolean) => void} onLink
 */
export async function follow(signal, onEvent, onLink) {
  for (let wait = 250; !signal.aborted; wait = Math.min(2 * wait, longestRetry)) {
    try {
      for await (const frame of frames(signal)) {
        lastId = frame.get("id") ?? lastId;
        if (frame.get("event") === "ready") {
          wait = 250;
          onLink(true);
        } else if (frame.has("data")) {
          onEvent(JSON.parse(frame.get("data") ?? ""));
        }
      }
    } catch {
      // However the stream ended, the answer is to open another.
    }
    if (!signal.aborted) onLink(false);
    await pause(wait);
  }
}

/** Yields the fields of each server-sent event. @param {AbortSignal} signal */
async function* frames(signal) {
  const connection = new AbortController();
  const close = () => connection.abort();
  signal.addEventListener("abort", close, { signal: connection.signal });
  let watchdog = setTimeout(close, longestSilence);
  try {
    const { body } = await call("GET", "/events", { after: lastId }, { signal: connection.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", read; (read = await reader?.read()) && !read.done; ) {
      clearTimeout(watchdog);
      watchdog = setTimeout(close, longestSilence);
      const blocks = (rest + read.value).split("\n\n");
      rest = blocks.pop() ?? "";
      for (const block of blocks) {
        yield new Map(block.split("\n").map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 2)]));
      }
    }
  } finally {
    clearTimeout(watchdog);
    close();
  }
}
