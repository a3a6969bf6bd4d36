import { call } from "../api.js";
import { h, icon } from "../dom.js";
import { button } from "../parts.js";
import { currentLine } from "./client.js";

const wanted = `pawl push ${location.pathname}`;

/** The switch for notifications, where the browser has them. */
export function pushSwitch() {
  if (!("PushManager" in window)) return undefined;
  const control = button([icon("bell"), h("span", "", "Notify me")], toggle, "quiet leave");
  control.ariaLabel = "Notify me";
  control.ariaPressed = String(localStorage.getItem(wanted) !== null);
  async function toggle() {
    const on = control.ariaPressed !== "true";
    if (on && (await Notification.requestPermission()) !== "granted") throw new Error("This browser's settings block notifications from here.");
    await subscribe(on);
    control.ariaPressed = String(on);
    return on ? "This device will be told when Pawl needs you." : "Notifications are off.";
  }
  return control;
}

/** A browser may replace its subscription, and a new pairing starts with none, so the PC is told again at each start. */
export function renewPush() {
  if (localStorage.getItem(wanted) !== null) subscribe(true).catch(() => {});
}

/** @param {boolean} on */
async function subscribe(on) {
  const { pushManager } = await navigator.serviceWorker.ready;
  const { pushKey } = await currentLine();
  const old = await pushManager.getSubscription();
  if (!on || String(new Uint8Array(old?.options.applicationServerKey ?? [])) !== String(pushKey)) await old?.unsubscribe();
  const subscription = on ? await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: pushKey }) : {};
  await call("POST", "/push", {}, { body: JSON.stringify(subscription) });
  if (on) localStorage.setItem(wanted, "");
  else localStorage.removeItem(wanted);
}
