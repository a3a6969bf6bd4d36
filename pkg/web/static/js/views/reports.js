/** @import { Entry, Period, Report } from "../../../api" */
/** @import { View } from "../parts.js" */
import { get } from "../api.js";
import { h, icon, region } from "../dom.js";
import { empty, list, notice, pageHead, row, section, taskHref } from "../parts.js";
import { addDays, dayName } from "../time.js";
import { cost, count, dotted, firstLine, reasonName } from "../words.js";
import { commitRow, commitsChart, figure, landed } from "./figures.js";

const mostSaved = 14;
const mostListed = 300;

/** @param {string} day @param {boolean} weekly */
const reportHref = (day, weekly) => `#/reports/${day}${weekly ? "/week" : ""}`;

/** @param {string} [day] @param {string} [span] @returns {View} */
export function reports(day, span) {
  const shown = region(drawReport);
  async function refresh() {
    const [report, saved] = await Promise.all([get("/reports/{day}", { day: day || "today", weekly: span === "week" }), get("/reports")]);
    shown.show({ report, saved: saved ?? [] });
  }
  return { title: "Reports", node: h("div", "page", shown.node), refresh };
}

/** @param {{report: Report, saved: Period[]}} data */
function drawReport({ report, saved }) {
  const { day, weekly, first_try: tried } = report;
  const stride = weekly ? 7 : 1;
  const today = new Date().toLocaleDateString("sv");
  const later = addDays(day, stride) < today ? addDays(day, stride) : "today";
  const commits = landed(report);
  return [
    pageHead("Reports", (weekly ? "Seven days to " : "") + dayName(day),
      h("nav", { class: "segments", "aria-label": "Period" },
        h("a", { href: reportHref(addDays(day, -stride), weekly), "aria-label": "Earlier" }, icon("back")),
        h("a", { href: reportHref(day, false), "aria-current": !weekly && "page" }, "Day"),
        h("a", { href: reportHref(day, true), "aria-current": weekly && "page" }, "Week"),
        h("a", { href: report.now ? undefined : reportHref(later, weekly), "aria-label": "Later", "aria-disabled": report.now !== null && "true" }, icon("next")))),
    (report.warnings ?? []).map((text) => notice("wait", text, "")),
    h("dl", "figures",
      figure("Commits", String(report.commits), `of ${report.target}`, report.commits / report.target),
      figure("First try", tried.of ? `${Math.floor((100 * tried.landed) / tried.of)}%` : "–", `${tried.landed} of ${count(tried.of, "task")}`, tried.landed / tried.of),
      figure("Spend", cost(report.spend), count(report.spend.calls, "call"))),
    h("div", "columns",
      h("div", "column",
        section("Landed", commits.length > mostListed && `the last ${mostListed}`, commits.length > 0 ? list(commits.slice(-mostListed).map(commitRow)) : empty("Nothing landed.")),
        drawEnded("Undone", report.undone ?? []), drawEnded("Dropped", report.dropped ?? [])),
      h("div", "column",
        commitsChart(report),
        drawTable("Rolled back", (report.failures ?? []).map(({ reason, attempts }) => [reasonName(reason), count(attempts, "attempt")])),
        drawTable("Spend by agent", (report.agents ?? []).map((usage) => [usage.agent, dotted(count(usage.calls, "call"), usage.usd === null ? "cost unknown" : cost(usage))])),
        saved.length > 0 && section("Past reports", null,
          list(saved.slice(0, mostSaved).map((period) => row(reportHref(period.day, period.weekly), dayName(period.day), period.weekly && "The week to this day")))))),
  ];
}

/** @param {string} title @param {Entry[]} entries */
const drawEnded = (title, entries) => entries.length > 0 &&
  section(title, null, list(entries.slice(-mostListed).map((entry) => row(taskHref(entry.task), entry.title, dotted(entry.task, entry.repo, firstLine(entry.detail ?? ""))))));

/** @param {string} title @param {[string, string][]} rows */
const drawTable = (title, rows) => rows.length > 0 &&
  section(title, null, h("dl", "card list", rows.map(([name, value]) => h("div", "row", h("dt", "grow", name), h("dd", "muted", value)))));
