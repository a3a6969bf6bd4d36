/** @import { Child } from "../dom.js" */
/** @import { TaskView } from "../../../api" */
import { post } from "../api.js";
import { h } from "../dom.js";
import { button, coded, lineCounts } from "../parts.js";
import { capital, count, firstLine, reasonName, short, withoutCode } from "../words.js";

/** A question that only a person can answer. @param {string} question @param {Child} about @param {...Child} answers */
export const approvalCard = (question, about, ...answers) =>
  h("section", { class: "approval", "aria-label": question }, h("div", "approval-text", h("h2", "", question), about), h("div", "controls", ...answers));

/** @param {TaskView | null} task */
export function drawApproval(task) {
  if (!task) return null;
  const { id, offer, work: { candidate } } = task;
  const evidence = candidate?.evidence;
  const findings = [...new Set((evidence?.findings ?? []).map((finding) => reasonName(finding.code)))];
  /** @param {"/tasks/{id}/approve" | "/tasks/{id}/reject"} path @param {string} [why] */
  async function decide(path, why) {
    const { approved, repeat } = await post(path, { id }, { offer, why });
    return `${id} ${repeat ? "was already" : "is"} ${approved ? "approved" : "rejected"}.`;
  }
  const reject = async () => {
    const why = candidate ? prompt("Why? The next attempt is told, if you retry it.") : "";
    return why === null ? undefined : decide("/tasks/{id}/reject", why);
  };
  const parked = task.state === "parked";
  return approvalCard(!candidate ? "Let this task start?" : parked ? "Land it anyway?" : "Land this change?",
    [
      !parked && h("p", "", coded(capital(firstLine(withoutCode(task.detail, task.reason))))),
      findings.length > 0 && h("p", "", h("strong", "", "You would be letting through: "), findings.join(", ")),
      candidate && evidence && h("p", "muted small", `${count(evidence.files, "file")} `, lineCounts(evidence.insertions, evidence.deletions), " · candidate ", h("code", "", short(candidate.commit))),
    ],
    !parked && button("Reject", reject),
    button("Approve", () => decide("/tasks/{id}/approve"), parked ? "approve" : "primary approve"));
}
