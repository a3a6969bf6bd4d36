/** @import { View } from "./parts.js" */
import { ApiError, post, session } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { follow } from "./events.js";
import { actions, button, messageOf, notice, toasts } from "./parts.js";
import { pushSwitch, renewPush } from "./relay/push.js";
import { relayed } from "./relay/served.js";
import { coalesced } from "./time.js";
import { hasSession, keepSession } from "./transport.js";
import { backlog } from "./views/backlog.js";
import { compose } from "./views/compose.js";
import { gitPanel } from "./views/git.js";
import { pairing, takeLink } from "./views/pair.js";
import { reports } from "./views/reports.js";
import { signIn } from "./views/signin.js";
import { taskPage } from "./views/task.js";
import { today } from "./views/today.js";

// The kill switch, the end of a run and the inbox change with no event.
const glanceEvery = 4000;
const refreshRest = 150;

/** @type {Record<string, (...rest: string[]) => View>} */
const pages = { "": today, backlog, new: compose, reports, git: gitPanel, task: taskPage };

const tabs = /** @type {const} */ ([
  ["", "Today", "today"], ["backlog", "Backlog", "backlog"], ["new", "New", "plus"], ["reports", "Reports", "reports"], ["git", "Git", "git"],
]).map(([page, label, drawing]) => h("a", { href: `#/${page}`, class: `tab-${drawing}` }, icon(drawing), h("span", "", label)));

const main = h("main", { tabindex: -1 });
const trouble = h("div", { class: "region", role: "alert" });
const link = h("span", { class: "link", role: "status" });
const leave = button([icon("leave"), h("span", "", "Sign out")], signOut, "quiet leave");
leave.ariaLabel = "Sign out";
const shell = h("div", "shell",
  h("button", { type: "button", class: "skip", click: () => main.focus() }, "Skip to the page"),
  h("header", "bar", h("a", { class: "brand", href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "Pawl"), h("nav", { "aria-label": "Pages" }, tabs), link, relayed && pushSwitch(), leave),
  main);

/** @type {View | undefined} */
let view;
let refresh = async () => {};
let stream = new AbortController();

function route() {
  if (!shell.isConnected) return;
  const [page = "", ...rest] = location.hash.slice(2).split("/");
  const shown = (view = (Object.hasOwn(pages, page) && pages[page] || today)(...rest));
  document.title = `${shown.title} · Pawl`;
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#/${page}` ? "page" : null;
  fill(trouble);
  fill(main, trouble, shown.node);
  scrollTo(0, 0);
  (/** @type {HTMLElement | null} */ (main.querySelector("[autofocus]")) ?? main).focus({ preventScroll: true });
  refresh = coalesced(() => shown.refresh().then(() => report(shown), (error) => report(shown, error)), refreshRest);
  refresh();
}

/** @param {View} about @param {unknown} [error] */
function report(about, error) {
  if (about !== view) return;
  const offline = error instanceof ApiError && error.status === 0;
  const next = error !== undefined && notice("bad", messageOf(error), offline && "What you see may be out of date. This page keeps trying.");
  if (!next || next.textContent !== trouble.textContent) fill(trouble, next);
}

// A browser allows six connections to one server, so a hidden tab gives its stream back.
function connect() {
  stream.abort();
  if (document.hidden || !shell.isConnected) return;
  stream = new AbortController();
  follow(stream.signal, (event) => (view?.task ?? event.task) === event.task && refresh(), (connected) => {
    link.dataset.state = link.textContent = connected ? "Live" : "Offline";
    refresh();
  });
}

function enter() {
  fill(document.body, shell, toasts);
  route();
  connect();
  if (relayed) renewPush();
}

/** @param {string} [invitation] a pairing link's fragment */
function askToEnter(invitation) {
  if (!invitation && document.querySelector(".sign-in")) return;
  view = undefined;
  refresh = async () => {};
  stream.abort();
  fill(main);
  document.title = "Sign in · Pawl";
  fill(document.body, relayed ? pairing(enter, invitation) : signIn(enter), toasts);
  if (!relayed) document.querySelector("input")?.focus();
}

async function signOut() {
  if (relayed && !confirm("Unpair this device? To pair it again you need your PC.")) return;
  await post("/logout", {}, {});
  keepSession(null);
  sessionStorage.clear();
  askToEnter();
}

function installWorker() {
  const { trustedTypes } = /** @type {{trustedTypes?: {createPolicy(name: string, rules: object): {createScriptURL(url: string): string}}}} */ (window);
  const script = trustedTypes?.createPolicy("worker", { createScriptURL: () => "sw.js" }).createScriptURL("") ?? "sw.js";
  // There is none over plain HTTP, but on localhost. The app works without.
  navigator.serviceWorker?.register(script).catch(() => {});
}

/** Goes on as usual, unless the address is a pairing link. @param {() => void} usual */
function unlessInvited(usual) {
  const invitation = relayed && takeLink();
  if (invitation) askToEnter(invitation);
  else usual();
}

addEventListener("hashchange", () => unlessInvited(route));
document.addEventListener("visibilitychange", connect);
session.addEventListener("ended", () => askToEnter());
actions.addEventListener("acted", () => refresh());
setInterval(() => document.hidden || refresh(), glanceEvery);
unlessInvited(hasSession() ? enter : askToEnter);
installWorker();
