/** @import { Candidate, Event, Finding } from "../../../api" */
import { h, icon, sized } from "../dom.js";
import { badge, coded, explained, section, toneOf } from "../parts.js";
import { clock, duration } from "../time.js";
import { capital, count, firstLine, reasonName, withoutCode } from "../words.js";

/** @type {Record<string, string>} */
const verdicts = { approve: "Approved", revise: "Wants changes", reject: "Rejected" };

/** What the gate and the reviewer found. @param {Candidate | null} candidate */
export function drawEvidence(candidate) {
  const { evidence, review } = candidate ?? {};
  if (!evidence) return null;
  const findings = evidence.findings ?? [];
  return section("Gate evidence", findings.length > 0 ? badge(count(findings.length, "finding"), "wait") : badge("Passed", "good"),
    h("div", "card stack",
      h("ul", "evidence",
        findings.map((finding) => drawFinding(finding, review?.waived?.includes(finding.code) ? review.agent : "")),
        (evidence.proof ?? []).map((text) => h("li", "good", icon("check"), h("p", "", coded(text)))),
        (evidence.notes ?? []).map((text) => h("li", "plain", icon("alert"), h("p", "", coded(text))))),
      h("p", "muted small", h("code", "", evidence.command), ` · ${count(evidence.runs, "run")}`),
      review && h("figure", "voice review",
        h("figcaption", "", h("span", "speaker", `Review by ${review.agent}`), badge(verdicts[review.verdict] ?? review.verdict, review.verdict === "approve" ? "good" : "bad")),
        h("p", "", review.reason))));
}

/** @param {Finding} finding @param {string} waivedBy */
function drawFinding({ code, file, line, detail }, waivedBy) {
  return h("li", waivedBy ? "wait" : "bad", icon("alert"), h("div", "",
    h("strong", "", reasonName(code)), waivedBy && h("span", "muted", ` · waived by ${waivedBy}`),
    file && h("p", "", h("code", "", line ? `${file}:${line}` : file)),
    explained(detail)));
}

/** Pawl's own account of a task, with each step's share of the time. @param {Event[]} events */
export function drawTimeline(events) {
  const total = events.reduce((sum, event) => sum + (event.ms ?? 0), 0);
  return section("Timeline", total > 0 && `${duration(total)} of work`, h("ol", "card timeline", events.map((event) => {
    const text = capital(firstLine(withoutCode(event.text, event.reason)));
    const reason = event.reason ? `: ${reasonName(event.reason).toLowerCase()}` : "";
    const label = { step: capital(event.step ?? ""), state: capital(event.state) + reason, failed: `Rolled back${reason}`, note: text, ask: "Asked you" }[event.kind];
    const tone = { step: "busy", state: toneOf(event.state), failed: "bad", note: "plain", ask: "wait" }[event.kind];
    return h("li", tone,
      h("p", "event-head", h("strong", "", label), h("span", "muted small", event.ms ? duration(event.ms) : clock(event.at))),
      text !== label && text !== "" && h("p", "muted small", coded(text)),
      event.kind === "step" && sized(h("span", "meter"), (event.ms ?? 0) / total));
  })));
}
