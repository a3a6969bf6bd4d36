// Strings only ever become text nodes. The page's content policy makes the browser refuse any other way.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes a function listens for the event of its name */

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  const flat = /** @type {Leaf[]} */ (children.flat(2));
  element.replaceChildren(...flat.filter((child) => typeof child === "string" || child instanceof Node));
}

/**
 * Makes an element. Given a string in place of attributes, that is its class.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes | string} [attributes] @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes || undefined } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * A part of a page that is drawn again only when its data has changed, and keeps the keyboard's place when it is.
 * @template T @param {(data: T) => Child} draw
 */
export function region(draw) {
  const node = h("div", "region");
  let shown = "";
  /** @param {Element} element */
  const identity = (element) => element.getAttribute("href") ?? element.textContent;
  /** @param {T} data */
  function show(data) {
    const next = JSON.stringify(data);
    if (next === shown) return;
    const focused = document.activeElement && node.contains(document.activeElement) && identity(document.activeElement);
    shown = next;
    fill(node, draw(data));
    const controls = [...node.querySelectorAll("a"), ...node.querySelectorAll("button"), ...node.querySelectorAll("summary")];
    if (focused) controls.find((control) => identity(control) === focused)?.focus({ preventScroll: true });
  }
  return { node, show };
}

/** Gives an element a share from 0 to 1, for the style sheet to size it by. @param {HTMLElement} element @param {number} share */
export function sized(element, share) {
  element.style.setProperty("--share", String(Math.min(share || 0, 1)));
  return element;
}

const drawings = {
  today: "M3 12h4l3-7 4 14 3-7h4",
  backlog: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  plus: "M12 5v14M5 12h14",
  reports: "M5 20v-7M12 20V5M19 20V9",
  git: "M6 8v8M6 3a2.5 2.5 0 1 0 .01 0M6 16a2.5 2.5 0 1 0 .01 0M18 5a2.5 2.5 0 1 0 .01 0M18 10c0 4-7 3-11 6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  alert: "M12 8v5M12 16.5h.01M12 3a9 9 0 1 0 .01 0",
  next: "m9 6 6 6-6 6",
  back: "m15 6-6 6 6 6",
  bell: "M6 17v-6a6 6 0 1 1 12 0v6M4 17h16M10 20.5h4",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
};

/** @param {keyof typeof drawings} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon ${name}-icon`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", drawings[name]);
  return svg;
}
