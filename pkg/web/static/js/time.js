/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Returns a function that runs a job at once, never twice at a time, and once more if it was asked for meanwhile.
 * @param {() => Promise<void>} job must not reject
 * @param {number} rest the least time between two runs, in ms
 */
export function coalesced(job, rest) {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted; await pause(rest)) {
      wanted = false;
      await job();
    }
    busy = false;
  };
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.round(ms / 1000);
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** The time since a moment, as a stopwatch shows it. @param {string} moment */
export function since(moment) {
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(moment)) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** The time of a moment today, and the date too of any other. @param {string} moment */
export function clock(moment) {
  const date = new Date(moment);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { hour: "numeric", minute: "2-digit", ...(today ? {} : { month: "short", day: "numeric" }) });
}

/** @param {string} day as YYYY-MM-DD @param {Intl.DateTimeFormatOptions} [options] */
export const dayName = (day, options = { weekday: "long", month: "long", day: "numeric" }) =>
  new Date(`${day}T12:00`).toLocaleDateString([], options);

/** @param {string} day @param {number} days */
export const addDays = (day, days) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
