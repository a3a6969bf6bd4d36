/** @import { Usage } from "../../api" */

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const firstLine = (text) => text.trim().split("\n", 1)[0] ?? "";

/** @param {string} commit */
export const short = (commit) => commit.slice(0, 8);

/** @param {...(string | false | undefined)} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {number} usd */
export const dollars = (usd) => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

/** Words a cost, and never passes off what is unknown as nothing. @param {Usage} usage */
export function cost({ calls, usd, unpriced_calls: unpriced }) {
  if (usd === null) return calls === 0 ? dollars(0) : "Unknown";
  return dollars(usd) + (unpriced > 0 ? "+" : "");
}

const reasons = new Map([["VERIFY_FAIL", "Tests failed"], ["VERIFY_TAMPERED", "Test command changed"], ["BASE_RED", "Tests already failing"], ["USER_EDIT", "Your edit is in the way"]]);

/** Turns a code such as TESTS_WEAKENED into "Tests weakened". @param {string} code */
export const reasonName = (code) => reasons.get(code) ?? capital(code.toLowerCase().replaceAll("_", " "));

/** Drops the code with which a detail often starts, since it is shown beside it. @param {string} detail @param {string} [code] */
export const withoutCode = (detail, code) => (code && detail.startsWith(code) ? detail.slice(code.length).replace(/^[: ]+/, "") : detail);

/** Spells out the characters with which text could hide or reorder itself. @param {string} text */
export const unmasked = (text) =>
  text.replace(/[\0-\x08\x0b-\x1f\x7f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]/g, (hidden) => `‹U+${hidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`);
