/** @import { File, Line } from "../../../api" */
import { h, icon } from "../dom.js";
import { button, lineCounts, section } from "../parts.js";
import { count, unmasked } from "../words.js";

// Files start open until this many lines are on the page, and a long one is drawn this many lines at a time.
const linesAtOnce = 1500;

const signs = { added: "+", removed: "−", context: "", hunk: "", note: "" };

/** @param {File[]} files */
export function drawDiff(files) {
  if (files.length === 0) return null;
  let budget = linesAtOnce;
  const total = (/** @type {"added" | "removed"} */ side) => files.reduce((sum, file) => sum + file[side], 0);
  return section("Changes", [`${count(files.length, "file")} `, lineCounts(total("added"), total("removed"))],
    files.map((file) => {
      const length = file.lines?.length ?? 0;
      const open = length <= budget;
      budget -= open ? length : 0;
      return drawFile(file, open);
    }));
}

/** @param {File} file @param {boolean} open */
function drawFile({ path, lines, added, removed }, open) {
  const all = lines ?? [];
  const body = h("div", "diff");
  const more = button("Show more lines", async () => extend(), "wide");
  function extend() {
    body.append(...all.slice(body.childElementCount, body.childElementCount + linesAtOnce).map(drawLine));
    more.hidden = body.childElementCount === all.length;
  }
  if (open) extend();
  return h("details", { class: "card file", open, toggle: () => body.childElementCount === 0 && extend() },
    h("summary", "", icon("next"), h("code", "", unmasked(path)), lineCounts(added, removed)), body, more);
}

/** @param {Line} line */
function drawLine(line) {
  const spans = line.spans ?? [];
  return h("div", `line ${line.kind}`,
    h("span", "number old", String(line.old ?? "")), h("span", "number", String(line.new ?? "")), h("span", "sign", signs[line.kind]),
    h("span", "code", spans.map(({ text, changed }, i) => {
      const shown = unmasked(i === spans.length - 1 ? text.replace(/\r$/, "") : text);
      return changed ? h("mark", "", shown) : shown;
    })));
}
