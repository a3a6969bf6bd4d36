/** @import { Entry, Report } from "../../../api" */
import { h, sized } from "../dom.js";
import { lineCounts, row, section, taskHref } from "../parts.js";
import { dayName } from "../time.js";
import { count, dotted, short } from "../words.js";

/** One figure. @param {string} label @param {string} value @param {string} below @param {number} [share] how full its meter is */
export const figure = (label, value, below, share) =>
  h("div", "card figure", h("dt", "", label), h("dd", "value", value), h("dd", "muted small", below),
    share !== undefined && sized(h("dd", { class: "meter", "aria-hidden": "true" }), share));

/** Commits by day against the target. Each bar leads to its day's report. @param {Report} report */
export function commitsChart(report) {
  const days = report.trend ?? [];
  const target = report.target / (report.weekly ? 7 : 1);
  const best = Math.max(1, ...days.map((day) => day.commits));
  // A target far above the best day would flatten every bar.
  const top = target <= 2 * best ? Math.max(best, target) : best;
  return section("Commits", `${report.velocity.toFixed(1)} a day lately · target ${target}`,
    h("div", "card chart",
      target <= top && sized(h("span", "chart-target"), target / top),
      days.map(({ day, commits }) => h("a", { href: `#/reports/${day}`, "aria-label": `${dayName(day)}: ${count(commits, "commit")}` },
        sized(h("span", "chart-bar", commits > 0 && h("span", "", String(commits))), commits / top),
        h("span", "chart-day", dayName(day, { weekday: "narrow" }))))));
}

/** @param {Entry} entry */
export const commitRow = (entry) =>
  row(taskHref(entry.task), entry.title,
    [dotted(entry.task, entry.repo, short(entry.commit ?? ""), entry.author), (entry.exceptions ?? []).map((text) => h("span", "exception", text))].flat(),
    lineCounts(entry.insertions, entry.deletions));

/** @param {Report} report */
export const landed = (report) => (report.repos ?? []).flatMap((repo) => repo.commits ?? []);
