/** @import { Menu, Mode, Supervision } from "../../../api" */
/** @import { View } from "../parts.js" */
import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { field, form, pageHead, segments, taskHref } from "../parts.js";
import { capital, dotted } from "../words.js";

const draftKey = "pawl draft";
const repoKey = "pawl repo";

/** @type {Record<Mode, string>} */
export const modeHints = {
  code: "Makes a change, which lands only if it passes the gate.",
  debug: "Finds a fault and mends it, with a test that shows it.",
  plan: "Says how it would go about it, and changes nothing.",
  review: "Reads the code and gives its view, and changes nothing.",
  ask: "Answers a question about the code, and changes nothing.",
};

/** @param {string} picked */
export const modePicker = (picked) => segments("Mode", Object.keys(modeHints).map((mode) => /** @type {const} */ ([mode, capital(mode)])), picked);

/** @param {string} [start] @returns {View} */
export function compose(start) {
  const kind = segments("What to add", [["task", "Task for now"], ["idea", "Idea for the inbox"]], start === "idea" ? "idea" : "task");
  const text = h("textarea", { name: "text", rows: 6, required: true, autofocus: true }, sessionStorage.getItem(draftKey));
  const repo = h("select", { name: "repo" });
  const mode = modePicker("code");
  const watch = segments("Supervise", [["", "Nothing"], ["commands", "Commands"], ["all", "Commands and edits"]], "");
  const watchField = h("div", "field", h("span", "", "Ask me before"), watch.node);
  const who = agentPicker();
  const hint = h("p", "muted small");
  const options = h("div", "stack", who.node, h("div", "field", h("span", "", "Mode"), mode.node));
  const send = h("button", { type: "submit", class: "primary" });
  const anyRepo = h("option", { value: "" }, "Let the planner pick");
  const pickedMode = () => /** @type {Mode} */ (mode.value());

  function adapt() {
    const idea = kind.value() === "idea";
    options.hidden = idea;
    watchField.hidden = idea || !["code", "debug"].includes(pickedMode());
    anyRepo.hidden = anyRepo.disabled = !idea;
    if (!idea && repo.value === "") repo.selectedIndex = 0;
    send.textContent = idea ? "Add to the inbox" : "Start the task";
    hint.textContent = idea ? "The next plan turns it into milestones and tasks." : modeHints[pickedMode()];
    text.placeholder = idea ? "Support units, as in 3 km + 200 m" : "Add a square root. The first line becomes the title.";
    sessionStorage.setItem(draftKey, text.value);
  }

  async function submit() {
    const common = { repo: repo.value, text: text.value };
    const supervise = /** @type {Supervision | undefined} */ ((!watchField.hidden && watch.value()) || undefined);
    const task = kind.value() === "task" ? await post("/tasks", {}, { ...common, ...who.value(), mode: pickedMode(), supervise }) : void (await post("/ideas", {}, common));
    localStorage.setItem(repoKey, repo.value);
    sessionStorage.removeItem(draftKey);
    location.hash = task ? taskHref(task.id) : "#/backlog/inbox";
  }

  async function refresh() {
    if (repo.length > 0) return;
    const menu = await get("/menu");
    fill(repo, (menu.repos ?? []).map((name) => h("option", { value: name, selected: name === localStorage.getItem(repoKey) }, name)), anyRepo);
    who.offer(menu);
    adapt();
  }

  const sheet = form("card stack", submit, kind.node, field("What do you want done?", text), field("Repo", repo), options, hint, watchField, send);
  sheet.addEventListener("input", adapt);
  adapt();
  return { title: "New", node: h("div", "page narrow", pageHead("New", ""), sheet), refresh };
}

function agentPicker() {
  const agent = h("select", { name: "agent" });
  const known = h("datalist", { id: "models" });
  const model = h("input", { name: "model", list: known.id, placeholder: "Its usual one", autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
  /** @type {ReturnType<typeof get<"/models">> | undefined} */
  let models;
  // Asking starts each agent's program, so it waits until someone cares.
  model.addEventListener("focus", async () => {
    const about = (await (models ??= get("/models").catch(() => [])))?.find(({ name }) => name === agent.value);
    fill(known, (about?.models ?? []).map((value) => h("option", { value })));
  });
  return {
    node: h("div", "pair", field("Agent", agent), field("Model", model), known),
    value: () => ({ agent: agent.value, model: model.value.trim() }),
    /** @param {Menu} menu */
    offer: (menu) => fill(agent, h("option", { value: "" }, "Automatic"), (menu.agents ?? []).map(({ name, model: usual, problem }) =>
      h("option", { value: name, disabled: problem !== "", title: problem }, dotted(name, problem ? "unavailable" : usual)))),
  };
}
