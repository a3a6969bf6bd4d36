// This browser's pairing, and the line that is opened with it whenever a call needs one.

/** @import { Bytes } from "./noise.js" */
/** @import { Line, Pairing } from "./line.js" */
import { pause } from "../time.js";
import { openLine, Unpaired } from "./line.js";
import { newKeys } from "./noise.js";
import { relayed } from "./served.js";
import { Unreachable } from "./socket.js";
import { keep, load } from "./store.js";

/** @typedef {{pc: Bytes, secret: Bytes}} Invitation */

const redialRest = 1000;

let pairing = relayed ? await load("current").catch(() => undefined) : undefined;
/** @type {Promise<Line> | undefined} */
let dialled;

/** The public key of the PC that this browser is paired with. */
export const pairedWith = () => pairing?.pc;

/** @returns {Promise<Line>} */
export async function currentLine() {
  // Another tab may have paired meanwhile.
  const attempt = (dialled ??= load("current").then((stored) => ((pairing = stored) ? openLine(stored) : Promise.reject(new Unpaired("This device is not paired.")))));
  const forget = () => dialled === attempt && (dialled = undefined);
  const line = await attempt.catch((error) => {
    pause(redialRest).then(forget);
    throw error;
  });
  if (!line.ended) return line;
  forget();
  return currentLine();
}

/**
 * Sends one call through the relay. It is never sent twice.
 * @param {"GET" | "POST"} method @param {string} path @param {{body?: string, signal?: AbortSignal}} options
 */
export async function throughRelay(method, path, options) {
  let sent = false;
  try {
    const line = await currentLine();
    sent = true;
    return await line.call(method, `/api/v1${path}`, options);
  } catch (error) {
    if (error instanceof Unpaired) return Response.json({ error: error.message }, { status: 401 });
    throw sent && method === "POST" ? new Unreachable("The answer was lost, so this may or may not have been done. Look before you try again.") : error;
  }
}

/** Reads a link from `pawl pair`, or its fragment. @param {string} link @returns {Invitation | undefined} */
export function invitationIn(link) {
  const [pc, secret] = (/#pair=([\w-]{43})\.([\w-]{43})$/.exec(link.trim()) ?? []).slice(1)
    .map((text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0)));
  return pc && secret && { pc, secret };
}

/** Pairs with new keys. A failure leaves any earlier pairing as it was. @param {Invitation} invitation @param {string} name */
export async function pair({ pc, secret }, name) {
  const next = await keepable(pc).catch(() => undefined);
  if (!next) throw new Error("This browser cannot make and keep an X25519 key here. Use a current one, over https.");
  // The second try is welcomed if only the answer to the first was lost. Otherwise its failure says more.
  const line = await openLine(next, { secret, name }).catch(() => openLine(next)).catch((error) => {
    throw error instanceof Unpaired ? new Error("This link has expired or been used. Run “pawl pair” again.") : error;
  });
  await adopt(next, Promise.resolve(line));
  navigator.storage?.persist?.().catch(() => {});
}

/** Makes sure that new keys can be stored, before a link is used up on them. @param {Bytes} pc */
async function keepable(pc) {
  await keep("trial", { pc, keys: await newKeys() });
  return load("trial").finally(() => keep("trial", undefined));
}

/** @param {Pairing} [next] @param {Promise<Line>} [line] */
async function adopt(next, line) {
  await keep("current", next);
  dialled?.then((old) => old.close(new Unreachable("This device has been paired anew."))).catch(() => {});
  [pairing, dialled] = [next, line];
}

export const forgetPairing = () => adopt();
