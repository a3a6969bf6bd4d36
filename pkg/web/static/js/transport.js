// The one place where the app touches the network.

import { forgetPairing, pairedWith, throughRelay } from "./relay/client.js";
import { relayed } from "./relay/served.js";

const csrfKey = `pawl csrf ${location.pathname}`;

/**
 * Sends one call to the API. The response's body may be a stream that never ends.
 * @param {"GET" | "POST"} method
 * @param {string} path below /api/v1, with its query
 * @param {{body?: string, signal?: AbortSignal}} [options]
 * @returns {Promise<Response>}
 */
export function transport(method, path, { body, signal } = {}) {
  if (relayed) return throughRelay(method, path, { body, signal });
  const headers = { "Content-Type": "application/json", "X-CSRF-Token": localStorage.getItem(csrfKey) ?? "" };
  return fetch(`api/v1${path}`, { method, headers, body, signal, cache: "no-store" });
}

/** Reports whether there is anything to present to the API. It may yet be refused. */
export const hasSession = () => (relayed ? pairedWith() !== undefined : localStorage.getItem(csrfKey) !== null);

/** @param {string | null} csrf the page's half of the session, or null to forget it */
export function keepSession(csrf) {
  if (relayed) forgetPairing();
  else if (csrf === null) localStorage.removeItem(csrfKey);
  else localStorage.setItem(csrfKey, csrf);
}
