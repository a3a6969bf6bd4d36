import { post } from "../api.js";
import { h } from "../dom.js";
import { field, form, messageOf } from "../parts.js";
import { keepSession } from "../transport.js";

/** @param {() => void} onSignedIn */
export function signIn(onSignedIn) {
  const password = h("input", { type: "password", name: "password", autocomplete: "current-password", required: true });
  const refusal = h("p", { class: "refusal", role: "alert" });
  async function send() {
    try {
      keepSession((await post("/login", {}, { password: password.value })).csrf);
      onSignedIn();
    } catch (error) {
      refusal.textContent = messageOf(error);
      password.select();
    }
  }
  return h("main", "sign-in",
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", "", "Pawl"),
    h("p", "muted", "Your branch moves only to commits that have been proved."),
    form("card stack", send, field("Password", password), refusal, h("button", { type: "submit", class: "primary" }, "Sign in")),
    h("p", "muted small", "Forgotten it? Run ", h("code", "", "pawl password"), " on the computer."));
}
