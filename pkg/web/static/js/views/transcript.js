/** @import { Call } from "../../../api" */
import { ApiError, get } from "../api.js";
import { h, icon, region } from "../dom.js";
import { badge, button, messageOf, section } from "../parts.js";
import { coalesced, duration } from "../time.js";
import { capital, dollars, dotted } from "../words.js";

const pollEvery = 300;
// The page drops the oldest words past this many characters, and skips ahead when it is this many bytes behind.
const mostKept = 400_000;
const mostBehind = 1 << 20;

/** The agents' own words, a panel for each call. @param {string} id */
export function transcript(id) {
  const card = h("div", "card list voice");
  const node = section("The agent's own words", "Not checked by Pawl", card);
  node.hidden = true;
  /** @type {Map<number, ReturnType<typeof panel>>} */
  const panels = new Map();
  /** @param {Call[]} calls @param {boolean} running */
  function show(calls, running) {
    node.hidden = calls.length === 0;
    // A reviewer answers in JSON, which the evidence shows better.
    const chief = calls.findLast((call) => call.role === "implement" || (call.role === "ask" && running));
    for (const call of calls) {
      const part = panels.get(call.id) ?? panel(id, call.id, call === chief);
      if (!panels.has(call.id)) card.append(part.node);
      panels.set(call.id, part);
      part.show(call, running && call.outcome === "" && call === calls.at(-1));
    }
  }
  return { node, show };
}

/** @param {string} id @param {number} callId @param {boolean} open */
function panel(id, callId, open) {
  const head = region(drawHead);
  const text = h("pre", { class: "words", tabindex: 0 });
  const rewind = button("Read from the start", async () => restart(), "wide");
  const onward = button("Read on", async () => read(), "wide");
  const node = h("details", { class: "call", open, toggle: () => read() }, h("summary", "", icon("next"), head.node), rewind, text, onward);
  rewind.hidden = onward.hidden = true;
  /** Unset, the newest piece is read. @type {number | undefined} */
  let offset;
  let live = false;
  let rewound = false;

  function restart() {
    text.replaceChildren();
    [offset, rewound, rewind.hidden] = [0, true, true];
    return read();
  }

  /** @param {string} words */
  function add(words) {
    const atEnd = !rewound && text.scrollHeight - text.scrollTop - text.clientHeight < 40;
    text.append(words);
    while (text.textContent.length > mostKept && text.childNodes.length > 1) {
      text.firstChild?.remove();
      rewind.hidden = false;
    }
    if (atEnd) text.scrollTop = text.scrollHeight;
  }

  const read = coalesced(async () => {
    if (!node.open || !node.isConnected) return;
    try {
      const asked = offset;
      const piece = await get("/tasks/{id}/calls/{call}/words", { id, call: callId, offset });
      if (asked !== offset) return;
      if (asked === undefined && piece.from > 0) rewind.hidden = false;
      if (piece.text) add(piece.text);
      const behind = piece.next > piece.from ? piece.size - piece.next : 0;
      offset = behind > mostBehind && !rewound ? undefined : piece.next;
      onward.hidden = !rewound || behind === 0;
      if (onward.hidden && (live || behind > 0)) read();
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) text.textContent = messageOf(error);
      else read();
    }
  }, pollEvery);

  /** @param {Call} call @param {boolean} nowLive */
  function show(call, nowLive) {
    const changed = live !== nowLive;
    live = nowLive;
    head.show({ call, live });
    if (changed) read();
  }
  return { node, show };
}

/** @param {{call: Call, live: boolean}} data */
function drawHead({ call, live }) {
  const failure = call.outcome === "ok" ? "" : call.outcome || "cut off";
  return [
    h("span", "speaker", call.agent),
    h("span", "muted small grow", dotted(call.role, call.model, call.ms > 0 && duration(call.ms), call.usd !== null && dollars(call.usd))),
    live ? badge("Live", "busy") : failure && badge(capital(failure), "bad"),
  ];
}
