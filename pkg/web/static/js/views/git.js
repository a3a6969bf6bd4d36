/** @import { GitPanel } from "../../../api" */
/** @import { View } from "../parts.js" */
import { get, post } from "../api.js";
import { h, region } from "../dom.js";
import { button, empty, form, messageOf, notice, pageHead, section } from "../parts.js";
import { capital, dotted, unmasked } from "../words.js";

/** @returns {View} */
export function gitPanel() {
  const node = h("div", "page narrow", pageHead("Git", "Your own checkouts. Nothing here forces, merges or runs a hook."));
  /** @type {ReturnType<typeof repoPanel>[] | undefined} */
  let panels;
  async function refresh() {
    if (!panels) {
      panels = ((await get("/menu")).repos ?? []).map(repoPanel);
      node.append(...(panels.length > 0 ? panels.map((panel) => panel.node) : [empty("There is no repo yet. Add one with pawl repo add.")]));
    }
    for (const panel of panels) await panel.refresh();
  }
  return { title: "Git", node, refresh, task: "none" };
}

/** @param {string} repo */
function repoPanel(repo) {
  const branch = region((/** @type {GitPanel} */ state) => dotted(state.branch, state.upstream || "no remote"));
  const standing = region(drawStanding);
  const outcome = region((/** @type {{text: string, failed?: boolean}} */ { text, failed }) => {
    const [first = "", ...rest] = text.split("\n");
    return notice(failed ? "bad" : rest.length > 0 ? "wait" : "good", first, rest.join("\n"));
  });
  const message = h("input", { name: "message", required: true, placeholder: "Commit message", "aria-label": `Commit message for ${repo}`, autocomplete: "off" });
  let tip = "";

  /** @param {string} action */
  async function run(action) {
    try {
      outcome.show({ text: (await post("/repos/{repo}/git", { repo }, { action, message: message.value, tip })).done });
      if (action === "commit") message.value = "";
    } catch (error) {
      outcome.show({ text: messageOf(error), failed: true });
    }
  }
  const menu = ["fetch", "pull", "push", "sync"].map((action) => button(capital(action), () => run(action)));
  const commit = h("button", { type: "submit", class: "primary" }, "Commit");
  const commitForm = form("git-commit", () => run("commit"), message, commit);
  commitForm.hidden = true;
  outcome.node.role = "status";

  async function refresh() {
    try {
      const state = await get("/repos/{repo}/git", { repo });
      tip = state.tip;
      branch.show(state);
      standing.show(state);
      for (const control of menu) control.disabled = state.landing || state.upstream === "";
      commit.disabled = state.landing;
      commitForm.hidden = !state.dirty;
    } catch (error) {
      standing.show(messageOf(error));
    }
  }
  return { node: section(repo, branch.node, h("div", "card stack", standing.node, commitForm, h("div", "controls git-menu", menu), outcome.node)), refresh };
}

/** @param {GitPanel | string} state or why there is none */
function drawStanding(state) {
  if (typeof state === "string") return notice("bad", state, "");
  const files = state.uncommitted ?? [];
  /** @param {string} label @param {number | null} n */
  const tally = (label, n) => h("div", "", h("dt", "", label), h("dd", n ? "" : "muted", String(n ?? "–")));
  return [
    h("dl", "git-counts", tally("Ahead", state.upstream ? state.ahead : null), tally("Behind", state.upstream ? state.behind : null), tally("Uncommitted", state.dirty_files)),
    state.landing && notice("busy", "A task is landing", "The menu comes back once it has."),
    files.length > 0 && h("p", "output", files.map(unmasked).join("\n"), state.dirty_files > files.length && `\nand ${state.dirty_files - files.length} more`),
  ];
}
