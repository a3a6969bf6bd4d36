/** @import { Lane, Need, Overview, Report, Task } from "../../../api" */
/** @import { View } from "../parts.js" */
import { get, post } from "../api.js";
import { h, region } from "../dom.js";
import { badge, button, coded, empty, list, notice, pageHead, row, section, stateBadge, stopwatch, taskHref, taskRow, track } from "../parts.js";
import { clock, dayName } from "../time.js";
import { capital, cost, count, dotted, firstLine, reasonName, withoutCode } from "../words.js";
import { commitRow, commitsChart, figure, landed } from "./figures.js";

const mostLanded = 8;
// A run takes a moment to pick a task up, and that is no stall.
const startingTime = 2500;

/** @param {Task} task */
export const hasWaited = (task) => task.state === "running" || Date.now() - Date.parse(task.updated) > startingTime;

export const continueButton = () => button("Take it up again", () => post("/continue", {}, {}).then(() => "Taking it up."), "primary");

export const stoppedNotice = () =>
  notice("wait", "Pawl is stopped", "No work starts until you resume it.", button("Resume", () => post("/resume", {}, {}).then(() => "Resumed."), "primary"));

/** @returns {View} */
export function today() {
  const head = region(drawHead);
  const figures = region(drawFigures);
  const needs = region(drawNeeds);
  const lanes = region(drawLanes);
  const history = region(drawHistory);
  const sandbox = h("p", "muted small");
  async function refresh() {
    const [status, report] = await Promise.all([get("/status"), get("/reports/{day}", { day: "today" })]);
    head.show({ ...status, day: report.day });
    figures.show({ status, report });
    needs.show((status.needs ?? []).filter((need) => need.next !== "pawl resume"));
    lanes.show({ ...status, stalled: (status.stalled ?? []).filter(hasWaited) });
    history.show(report);
    sandbox.textContent = `Sandbox: ${status.sandbox}`;
  }
  const node = h("div", "page", head.node, figures.node, h("div", "columns", h("div", "column", needs.node, lanes.node), h("div", "column", history.node)), sandbox);
  return { title: "Today", node, refresh };
}

/** @param {Overview & {day: string}} status */
function drawHead(status) {
  const stop = async () => {
    if (!confirm("Stop all work? Running agents are ended, and finished work is kept.")) return;
    await post("/stop", {}, {});
  };
  return [
    pageHead("Today", dotted(dayName(status.day), status.running && "a run is on"), !status.stopped && button("Stop all", stop)),
    status.stopped && stoppedNotice(),
    status.fault !== "" && notice("bad", "The configuration has a fault", status.fault),
    (status.benches ?? []).map((bench) => notice("wait", `${bench.agent} is not being called until ${clock(bench.until)}`, bench.detail)),
    (status.delays ?? []).map((delay) => notice("wait", delay, "")),
  ];
}

/** @param {{status: Overview, report: Report}} data */
function drawFigures({ status, report }) {
  const waiting = (status.tasks.ready ?? 0) + (status.tasks.pending ?? 0);
  const ceiling = status.calls_per_day;
  return h("dl", "figures",
    figure("Commits", String(status.commits_today), `of ${status.daily_target} today`, status.commits_today / status.daily_target),
    figure("Runway", `${status.runway_days.toFixed(1)} d`, `${waiting.toLocaleString()} waiting`, status.runway_days / 7),
    figure("Spend", cost(report.spend), ceiling ? `${status.calls_today} of ${ceiling} calls` : count(status.calls_today, "call"), ceiling ? status.calls_today / ceiling : undefined));
}

/** @param {Need[]} needs */
function drawNeeds(needs) {
  return section("Needs you", needs.length > 0 && String(needs.length), needs.length > 0 ? list(needs.map(needRow)) : empty("Nothing needs you."));
}

/** @param {Need} need */
function needRow({ task, state = "held", reason = "", repo, title, detail = "", others, next }) {
  const why = capital(firstLine(withoutCode(detail, reason))).replace(/:$/, "");
  if (!task && repo) return row("#/git", capital(title), coded(dotted(repo, why)));
  if (!task) return h("li", "entry", h("span", "row-title", capital(title)), h("span", "row-below", coded(dotted(why, next && `\`${next}\``))));
  const facts = dotted(task, repo, reason !== "APPROVAL" && reasonName(reason), Boolean(others) && `and ${others} more`);
  return row(taskHref(task), title, [facts, h("span", "why", coded(why))], stateBadge({ state, reason }));
}

/** @param {Overview} status */
function drawLanes(status) {
  const stalled = status.stalled ?? [];
  const lanes = status.running ? status.lanes ?? [] : [];
  if (stalled.length === 0) {
    return section("Running", lanes.length > 0 && String(lanes.length),
      lanes.length > 0 ? list(lanes.map(laneRow)) : empty("Nothing is running. ", h("a", { href: "#/new" }, "Start a task")));
  }
  return section("Waiting for a run", String(stalled.length),
    !status.stopped && notice("wait", "No run has this work", "What was finished is kept.", continueButton()),
    list(stalled.map((task) => (task.state === "running" ? row(taskHref(task.id), task.title, dotted(task.id, task.repo), badge("Interrupted", "wait")) : taskRow(task)))));
}

/** @param {Lane} lane */
const laneRow = (lane) =>
  row(taskHref(lane.id), lane.title, [dotted(lane.id, lane.repo, lane.attempts > 1 && `attempt ${lane.attempts}`), " · ", stopwatch(lane.updated), lane.step !== "waiting" && track(lane.step)],
    lane.step === "waiting" && stateBadge(lane));

/** @param {Report} report */
function drawHistory(report) {
  const commits = landed(report);
  return [
    commitsChart(report),
    commits.length > 0 && section("Landed today", h("a", { href: "#/reports" }, "Full report"), list(commits.slice(-mostLanded).reverse().map(commitRow))),
  ];
}
