/** @import { Child } from "./dom.js" */
/** @import { State, Task } from "../../api" */
import { fill, h, icon } from "./dom.js";
import { since } from "./time.js";
import { capital, dotted, reasonName } from "./words.js";

/**
 * A page. Refresh is called at the start, after each event and each action, and now and then.
 * If task is set, only that task's events count.
 * @typedef {{title: string, node: Node, refresh: () => Promise<void>, task?: string}} View
 */
/** @typedef {"good" | "wait" | "bad" | "busy" | "plain"} Tone */

/** Fires "acted" when a button has done its work, well or not. */
export const actions = new EventTarget();

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text @param {Tone} [tone] */
export function toast(text, tone = "good") {
  const note = h("p", { class: `toast ${tone}`, click: () => fill(toasts) }, text);
  fill(toasts, note);
  setTimeout(() => note.remove(), tone === "bad" ? 12_000 : 4_000);
}

/** @param {unknown} error */
export const messageOf = (error) => capital(error instanceof Error ? error.message : String(error));

/**
 * Does a job once at a time for a control, and shows what it returns or throws.
 * @param {HTMLElement} control @param {() => Promise<string | void>} job
 */
async function act(control, job) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    const done = await job();
    if (done) toast(done);
  } catch (error) {
    toast(messageOf(error), "bad");
  }
  control.ariaBusy = "false";
  actions.dispatchEvent(new Event("acted"));
}

/** @param {Child} label @param {() => Promise<string | void>} job @param {string} [look] */
export function button(label, job, look = "") {
  const control = h("button", { type: "button", class: look }, label);
  control.addEventListener("click", () => act(control, job));
  return control;
}

/**
 * A form whose one submit button does a job. Ctrl+Enter sends it from a text area.
 * @param {string} look @param {() => Promise<string | void>} job @param {...Child} children
 */
export function form(look, job, ...children) {
  const element = h("form", look, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    act(element.querySelector("button[type=submit]") ?? element, job);
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
  });
  return element;
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", "field", h("span", "", label), control);

/** A row of choices, of which one is picked. @param {string} name @param {readonly (readonly [string, string])[]} choices @param {string} picked */
export function segments(name, choices, picked) {
  const inputs = choices.map(([value]) => h("input", { type: "radio", name, value, checked: value === picked }));
  const node = h("div", { class: "segments", role: "radiogroup", "aria-label": name }, choices.map(([, label], i) => h("label", "", inputs[i], h("span", "", label))));
  return { node, value: () => inputs.find((input) => input.checked)?.value ?? picked };
}

/** @param {Child} title @param {Child} aside @param {...Child} body */
export const section = (title, aside, ...body) => h("section", "", h("header", "", h("h2", "", title), aside && h("span", "aside", aside)), ...body);

/** @param {string} title @param {string} line @param {...Child} controls */
export const pageHead = (title, line, ...controls) =>
  h("header", "page-head", h("div", "", h("h1", "", title), line && h("p", "muted", line)), h("div", "controls", ...controls));

/** @param {Tone} tone @param {string} title @param {Child} text @param {...Child} controls */
export const notice = (tone, title, text, ...controls) =>
  h("div", `notice ${tone}`, icon(tone === "good" ? "check" : "alert"), h("div", "", h("strong", "", coded(title)), text && h("p", "", typeof text === "string" ? coded(text) : text)), controls.some(Boolean) && h("div", "controls", ...controls));

/** Sets what stands between backticks as code. @param {string} text */
export const coded = (text) => h("span", "", text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? h("code", "", part) : part)));

/** A sentence, and below it the output that follows on further lines. @param {string} detail */
export function explained(detail) {
  const [sentence = "", ...output] = detail.trim().split("\n");
  return h("span", "explained", coded(sentence), output.length > 0 && h("span", "output", output.join("\n")));
}

/** @param {...Child} text */
export const empty = (...text) => h("p", "card empty", ...text);

/** @param {string} text @param {Tone} tone */
export const badge = (text, tone) => h("span", `badge ${tone}`, text);

/** @type {Partial<Record<State, Tone>>} */
const tones = { running: "busy", held: "wait", handoff: "wait", parked: "bad", blocked: "bad", committed: "good", answered: "good" };

/** @param {State} state */
export const toneOf = (state) => tones[state] ?? "plain";

/** @param {{state: State, reason?: string, undone?: boolean}} task */
export function stateBadge({ state, reason, undone }) {
  if (undone) return badge("Undone", "plain");
  if (state === "running" && reason === "APPROVAL") return badge("Asks you", "wait");
  return badge(state === "held" && reason === "APPROVAL" ? "To approve" : capital(state), toneOf(state));
}

/** A line of a list that leads somewhere. @param {string} href @param {string} title @param {Child} below @param {Child} [beside] */
export const row = (href, title, below, beside) =>
  h("li", "", h("a", { class: "row", href }, h("span", "row-text", h("span", "row-title", title), below && h("span", "row-below", below)), beside, icon("next")));

/** @param {...Child} rows */
export const list = (...rows) => h("ul", "card list", ...rows);

/** @param {string} id */
export const taskHref = (id) => `#/task/${encodeURIComponent(id)}`;

/** @param {Task} task */
export const taskRow = (task) =>
  row(taskHref(task.id), task.title, dotted(task.id, task.repo, task.kind, task.reason !== "APPROVAL" && reasonName(task.reason)), stateBadge(task));

/** @param {number} added @param {number} removed */
export const lineCounts = (added, removed) => h("span", "counts", h("span", "added", `+${added}`), h("span", "removed", `−${removed}`));

/** The time since a moment, which keeps counting. @param {string} moment */
export const stopwatch = (moment) => h("time", { class: "stopwatch", datetime: moment }, since(moment));

setInterval(() => {
  for (const watch of document.querySelectorAll(".stopwatch")) watch.textContent = since(watch.getAttribute("datetime") ?? "");
}, 1000);

const steps = ["implement", "check", "review", "land"];

/** How far along its four steps a running task is. @param {string} step */
export function track(step) {
  const at = steps.indexOf(step === "consent" ? "land" : step);
  return h("span", "track", (at < 0 ? [step] : steps).map((name, i) =>
    h("span", { class: i < at ? "done" : undefined, "aria-current": (at < 0 || i === at) && "step" }, capital(name))));
}
