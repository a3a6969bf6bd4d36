/** @import { Mode, PendingCall, TaskView } from "../../../api" */
/** @import { View } from "../parts.js" */
import { get, post } from "../api.js";
import { h, region } from "../dom.js";
import { badge, button, explained, form, list, notice, section, stateBadge, stopwatch, taskHref, taskRow, toneOf, track } from "../parts.js";
import { capital, dotted, reasonName, short, withoutCode } from "../words.js";
import { drawApproval } from "./approval.js";
import { drawCall } from "./call.js";
import { modePicker } from "./compose.js";
import { drawDiff } from "./diff.js";
import { drawEvidence, drawTimeline } from "./record.js";
import { continueButton, hasWaited, stoppedNotice } from "./today.js";
import { transcript } from "./transcript.js";

const readOnlyModes = ["plan", "review", "ask"];

/** @param {string} [id] @returns {View} */
export function taskPage(id = "") {
  const head = region(drawHead);
  const standing = region(drawStanding);
  const approval = region(drawApproval);
  const call = region((/** @type {PendingCall | null} */ pending) => pending && drawCall(id, pending));
  const asked = region(drawAsked);
  const diff = region(drawDiff);
  const words = transcript(id);
  const evidence = region(drawEvidence);
  const timeline = region(drawTimeline);
  const followUp = region((/** @type {Mode | null} */ mode) => mode && drawFollowUp(id, mode));
  /** What the diff on the page is of, and the offer that came with it. */
  let shown = { of: "", offer: "" };

  async function refresh() {
    const task = await get("/tasks/{id}", { id });
    const interrupted = task.stalled && task.state === "running";
    head.show({ task, interrupted });
    standing.show({ ...task, stalled: task.stalled && (task.stopped || hasWaited(task)) });
    call.show(task.approvable ? task.work.pending ?? null : null);
    asked.show(task);
    words.show(task.calls ?? [], task.state === "running" && !interrupted);
    evidence.show(task.work.candidate ?? null);
    timeline.show(task.timeline ?? []);
    followUp.show(["pending", "ready", "running"].includes(task.state) ? null : task.work.request?.mode ?? "code");
    const of = dotted(task.commit, task.work.candidate?.commit, !task.work.pending && task.offer);
    try {
      if (of !== shown.of) {
        const { files, offer } = await get("/tasks/{id}/diff", { id });
        diff.show(files ?? []);
        shown = { of, offer };
      }
    } finally {
      // Nothing can be approved but the diff that is on the page.
      approval.show(task.approvable && !task.work.pending && task.offer === shown.offer ? task : null);
    }
  }

  const node = h("div", "page", head.node, standing.node, call.node, approval.node,
    h("div", "columns task", h("div", "column", asked.node, words.node, diff.node), h("div", "column", evidence.node, timeline.node, followUp.node)));
  return { title: id, node, refresh, task: id };
}

/** @param {{task: TaskView, interrupted: boolean}} data */
function drawHead({ task, interrupted }) {
  const { id, state, work } = task;
  const readOnly = readOnlyModes.includes(work.request?.mode ?? "");
  const earlier = work.request?.follows ?? work.request?.undoes;
  const cancel = async () => {
    if (!confirm(`Cancel ${id}? Any agent that is working on it is ended.`)) return;
    return `${id} is ${(await post("/tasks/{id}/cancel", { id }, {})).state}.`;
  };
  const retry = () => post("/tasks/{id}/retry", { id }, {}).then(() => `${id} starts afresh.`);
  const retryable = ["parked", "dropped", "cancelled", "handoff", "blocked"].includes(state) || (state === "held" && task.reason !== "" && !task.approvable);
  return [
    h("header", "task-head",
      h("h1", "", task.title),
      h("p", "task-facts", interrupted ? badge("Interrupted", "wait") : stateBadge(task),
        h("span", "muted", dotted(id, task.repo, readOnly ? work.request?.mode : task.kind, task.milestone, task.attempts > 1 && `attempt ${task.attempts}`),
          earlier && [" · after ", h("a", { href: taskHref(earlier) }, earlier)])),
      h("div", "controls", retryable && button("Retry", retry), !["committed", "answered", "dropped", "cancelled"].includes(state) && button("Cancel task", cancel))),
    state === "running" && !interrupted && h("div", "card progress", track(readOnly ? "answer" : work.step ?? "implement"), stopwatch(task.updated)),
  ];
}

/** Says where the task stands, unless the approval card does. @param {TaskView} task */
function drawStanding(task) {
  const detail = capital(withoutCode(task.detail, task.reason));
  if (task.state === "committed") {
    return notice("good", task.undone ? "Landed, and later undone" : "Landed", ["As commit ", h("code", { class: "commit", title: task.commit }, short(task.commit)), ` in ${task.repo}.`, drawPullRequest(task)]);
  }
  if (task.stalled && task.stopped) return stoppedNotice();
  if (task.stalled && task.state === "running") return notice("wait", "The run that had this task was cut off", "What it had finished is kept.", continueButton());
  if (task.stalled) return notice("wait", "It is waiting for a run", detail, continueButton());
  if (task.state === "running" || task.state === "answered" || detail === "" || (task.approvable && task.state === "held")) return null;
  return notice(toneOf(task.state), reasonName(task.reason || task.state), [explained(detail), task.state === "handoff" && h("code", "", task.next)]);
}

/** The address is GitHub's word, so only an https one becomes a link. @param {TaskView} task */
function drawPullRequest({ pull_request: receipt }) {
  const url = receipt?.url;
  if (!url) return null;
  return h("span", "", " Pull request: ", url.startsWith("https://") ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, `#${receipt.number}`) : h("code", "", url));
}

/** @param {TaskView} task */
function drawAsked({ instruction = "", title, state, work, needs }) {
  const beyondTitle = (instruction.startsWith(`${title}\n`) || instruction === title ? instruction.slice(title.length) : instruction).trim();
  return [
    beyondTitle && section("Asked", null, h("p", "card prose", beyondTitle)),
    state === "answered" && section("Answer", "The agent's words", h("p", "card prose voice", work.answer)),
    Boolean(needs?.length) && section("Waits for", null, list(needs?.map(taskRow))),
  ];
}

/** @param {string} id @param {Mode} earlierMode */
function drawFollowUp(id, earlierMode) {
  const text = h("textarea", { name: "followup", rows: 3, required: true, "aria-label": "Follow-up", placeholder: "Now also handle…" });
  const mode = modePicker(earlierMode);
  const send = async () => {
    location.hash = taskHref((await post("/tasks/{id}/followup", { id }, { text: text.value, mode: /** @type {Mode} */ (mode.value()) })).id);
  };
  return section("Follow up", null, form("card stack", send, text, mode.node, h("button", { type: "submit" }, "Send the follow-up")));
}
