/** @import { Gets, Posts } from "../../api" */
import { Unreachable } from "./relay/socket.js";
import { transport } from "./transport.js";

/** @typedef {Record<string, string | number | boolean | undefined>} Params those that the path does not name go in the query */

/** A call that failed. Its status is 0 when Pawl could not be reached. */
export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires "ended" when the API no longer knows this browser. */
export const session = new EventTarget();

/** @param {string} template @param {Params} params */
function pathOf(template, params) {
  const query = new URLSearchParams();
  let path = template;
  for (const [name, value] of Object.entries(params)) {
    if (value === undefined || value === "") continue;
    if (template.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else query.set(name, String(value));
  }
  return String(query) ? `${path}?${query}` : path;
}

/**
 * @param {"GET" | "POST"} method @param {string} template @param {Params} params
 * @param {{body?: string, signal?: AbortSignal}} [options]
 */
export async function call(method, template, params, options) {
  const unreachable = "Pawl cannot be reached.";
  const response = await transport(method, pathOf(template, params), options).catch((error) => {
    throw new ApiError(0, error instanceof Unreachable ? error.message : unreachable);
  });
  if (response.ok) return response;
  if (response.status === 401 && template !== "/login") session.dispatchEvent(new Event("ended"));
  // What is not JSON comes from a proxy in front of Pawl.
  const problem = await response.json().catch(() => null);
  throw problem?.error ? new ApiError(response.status, problem.error) : new ApiError(0, unreachable);
}

/** @template {keyof Gets} P @param {P} path @param {Params} [params] @returns {Promise<Gets[P]>} */
export const get = async (path, params = {}) => (await call("GET", path, params)).json();

/** @template {keyof Posts} P @param {P} path @param {Params} params @param {Posts[P]["in"]} body @returns {Promise<Posts[P]["out"]>} */
export const post = async (path, params, body) => (await call("POST", path, params, { body: JSON.stringify(body) })).json();
