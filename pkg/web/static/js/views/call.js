/** @import { PendingCall } from "../../../api" */
import { post } from "../api.js";
import { h } from "../dom.js";
import { button, form } from "../parts.js";
import { clock } from "../time.js";
import { unmasked } from "../words.js";
import { approvalCard } from "./approval.js";

/** One call follows another in the same place, so a second tap must not land on one that nobody has read. */
const readingTime = 600;

const questions = { command: "Run this command?", edit: "Make this edit?", read: "Allow this read?", other: "Use this tool?", question: "The agent has a question" };

/** What a supervised agent waits for. @param {string} id @param {PendingCall} call */
export function drawCall(id, { kind, agent, subject, text, offer, expires }) {
  const asks = kind === "question";
  const reply = h("input", { name: "reply", required: asks, autocomplete: "off", "aria-label": asks ? "Your answer" : "Why, if you deny it", placeholder: asks ? "Your answer" : "Why, if you deny it" });
  /** @param {"/tasks/{id}/approve" | "/tasks/{id}/reject"} path @param {string} why */
  async function decide(path, why) {
    const { approved, repeat } = await post(path, { id }, { offer, why });
    if (repeat) return `That was already ${approved ? "allowed" : "denied"}.`;
  }
  const approve = () => decide("/tasks/{id}/approve", asks ? reply.value : "");
  const yes = button(asks ? "Answer" : "Allow", approve, "primary approve");
  yes.disabled = true;
  setTimeout(() => (yes.disabled = false), readingTime);
  return approvalCard(questions[kind],
    [
      h("p", "muted small", `${agent}${kind === "edit" ? ` · ${unmasked(subject)}` : ""} · ${expires ? `denied unless you answer by ${clock(expires)}` : "waits for your answer"}`),
      h("pre", { class: "output call", tabindex: 0 }, unmasked(text)),
      asks ? form("", approve, reply) : reply,
    ],
    button(asks ? "Let it decide" : "Deny", () => decide("/tasks/{id}/reject", reply.value)), yes);
}
