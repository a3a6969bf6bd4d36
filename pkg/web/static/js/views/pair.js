/** @import { Invitation } from "../relay/client.js" */
import { h } from "../dom.js";
import { field, form, messageOf } from "../parts.js";
import { invitationIn, pair, pairedWith } from "../relay/client.js";
import { roomOf } from "../relay/line.js";

/** Takes a pairing link's fragment out of the address bar, and returns it. */
export function takeLink() {
  const { hash } = location;
  if (!hash.startsWith("#pair=")) return undefined;
  history.replaceState(null, "", `${location.pathname}#/`);
  return hash;
}

const guessName = () => ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"].find((name) => navigator.userAgent.includes(name)) ?? "Browser";

/**
 * Pairing waits for a press, so that a link's preview does not use it up, and a stranger's link does not take this browser over.
 * @param {() => void} onPaired @param {string} [link]
 */
export function pairing(onPaired, link) {
  const invitation = invitationIn(link ?? "");
  const pasted = h("input", { type: "text", name: "link", autocomplete: "off", autocapitalize: "off", spellcheck: "false", required: true });
  const name = h("input", { type: "text", name: "device", value: guessName(), maxlength: 40, autocomplete: "off", required: true });
  const broken = "That is not a whole pairing link.";
  const refusal = h("p", { class: "refusal", role: "alert" }, link && !invitation && broken);
  async function send() {
    try {
      const given = invitation ?? invitationIn(pasted.value);
      if (!given) throw new Error(broken);
      await pair(given, name.value);
      onPaired();
    } catch (error) {
      refusal.textContent = messageOf(error);
    }
  }
  return h("main", "sign-in",
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", "", "Pair with your PC"),
    invitation ? about(invitation) : h("p", "muted", "Run ", h("code", "", "pawl pair"), " on it, and scan the code or paste the link."),
    form("card stack", send, !invitation && field("Pairing link", pasted), field("This device's name", name), refusal, h("button", { type: "submit", class: "primary" }, "Pair this device")),
    h("p", "muted small", "What passes between the two is encrypted, and the relay has no key to it."));
}

/** @param {Invitation} invitation */
function about({ pc }) {
  const id = h("code");
  roomOf(pc).then((room) => (id.textContent = room.slice(0, 12)), () => {});
  const other = pairedWith() && String(pairedWith()) !== String(pc);
  return h("p", "muted", "Go on only if your own ", h("code", "", "pawl pair"), " shows the id ", id, ".",
    other && h("strong", "", " This browser is paired with another PC, and would forget it."));
}
