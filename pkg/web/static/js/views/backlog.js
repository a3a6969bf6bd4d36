/** @import { Params } from "../api.js" */
/** @import { Epic, Idea, Stage, State, Task } from "../../../api" */
/** @import { View } from "../parts.js" */
import { get } from "../api.js";
import { h, icon, region, sized } from "../dom.js";
import { button, empty, list, messageOf, pageHead, section, taskRow, toast, toneOf } from "../parts.js";
import { count, dotted } from "../words.js";

const epicsAtOnce = 20;

/** @type {Record<string, {label: string, state?: string}>} */
const tabs = {
  "": { label: "Epics" },
  open: { label: "Open", state: "running,held,handoff,parked,blocked,ready,pending" },
  done: { label: "Done", state: "committed,answered,dropped,cancelled" },
  inbox: { label: "Inbox" },
};

/** @param {string} [tab] @returns {View} */
export function backlog(tab = "") {
  const state = tabs[tab]?.state;
  const body = state ? taskList({ state }, "card") : tab === "inbox" ? inbox() : epics();
  const links = Object.entries(tabs).map(([name, { label }]) => h("a", { href: `#/backlog/${name}`, "aria-current": name === tab && "page" }, label));
  const node = h("div", "page narrow", pageHead("Backlog", ""), h("nav", { class: "segments", "aria-label": "Lists" }, links), body.node);
  return { title: "Backlog", node, refresh: body.refresh };
}

/** Tasks, a page at a time. @param {Params} filter @param {string} look */
function taskList(filter, look) {
  let pages = 1;
  const shown = region((/** @type {{tasks: Task[], more: boolean}} */ { tasks, more }) => [
    tasks.length > 0 ? h("ul", `list ${look}`, tasks.map(taskRow)) : h("p", `empty ${look}`, "No tasks here."),
    more && button("Show older tasks", async () => void pages++, "wide"),
  ]);
  async function refresh() {
    /** @type {Task[]} */
    const tasks = [];
    let before;
    for (let i = 0; i < pages && (i === 0 || before); i++) {
      /** @type {import("../../../api").Page} */
      const page = await get("/tasks", { ...filter, before });
      tasks.push(...(page.tasks ?? []));
      before = page.next;
    }
    shown.show({ tasks: filter.milestone ? tasks.reverse() : tasks, more: Boolean(before) });
  }
  return { node: shown.node, refresh };
}

function inbox() {
  const shown = region((/** @type {Idea[]} */ ideas) => ideas.length === 0
    ? empty("The inbox is empty. ", h("a", { href: "#/new/idea" }, "Add an idea"))
    : section(count(ideas.length, "idea"), "The next plan turns them into tasks",
      list(ideas.map((idea) => h("li", "entry", h("p", "prose", idea.text), h("span", "row-below", dotted(idea.repo, `line ${idea.line}`)))))));
  return { node: shown.node, refresh: async () => shown.show((await get("/ideas")) ?? []) };
}

function epics() {
  let most = epicsAtOnce;
  /** Kept between drawings, so that an open milestone stays open. @type {Map<string, ReturnType<typeof milestone>>} */
  const milestones = new Map();
  /** @param {Stage} stage */
  function drawStage(stage) {
    const part = milestones.get(stage.id) ?? milestone(stage.id);
    milestones.set(stage.id, part);
    part.show(stage);
    return part.node;
  }
  const shown = region((/** @type {{epics: Epic[], more: number}} */ { epics, more }) => [
    epics.length === 0 && empty("No planned work is left. ", h("a", { href: "#/new/idea" }, "Add an idea")),
    epics.map((epic) => section(epic.title, epic.repo, h("div", "card list", (epic.milestones ?? []).map(drawStage)))),
    more > 0 && button("Show more epics", async () => void (most += epicsAtOnce), "wide"),
  ]);
  async function refresh() {
    const all = (await get("/backlog")) ?? [];
    shown.show({ epics: all.slice(0, most), more: all.length - most });
    await Promise.all([...milestones.values()].map((part) => part.refresh()));
  }
  return { node: shown.node, refresh };
}

/** @param {string} id */
function milestone(id) {
  const tasks = taskList({ milestone: id, limit: 500 }, "inset");
  const head = region(drawProgress);
  const node = h("details", "milestone", h("summary", "row", head.node, icon("next")), tasks.node);
  const refresh = async () => void (node.open && node.isConnected && (await tasks.refresh()));
  node.addEventListener("toggle", () => refresh().catch((error) => toast(messageOf(error), "bad")));
  return { node, show: head.show, refresh };
}

/** @type {State[]} */
const barOrder = ["committed", "running", "held", "handoff", "parked", "blocked", "ready", "pending"];

/** @param {Stage} stage */
function drawProgress({ id, title, tasks }) {
  const present = barOrder.map((state) => ({ state, n: tasks[state] ?? 0 })).filter(({ n }) => n > 0);
  const total = present.reduce((sum, { n }) => sum + n, 0);
  return h("span", "row-text",
    h("span", "row-title", title),
    h("span", "row-below", dotted(id, ...present.map(({ state, n }) => `${n} ${state}`), total === 0 && "not yet split into tasks")),
    total > 0 && h("span", "shares", present.map(({ state, n }) => sized(h("span", toneOf(state)), n / total))));
}
