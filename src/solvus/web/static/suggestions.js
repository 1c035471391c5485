// The next measurements, for the ranking or for the process as their tabs have them.
import { ask, offerDownloads, view } from "./api.js";
import { $, el, table } from "./dom.js";
import { addRows } from "./measurements.js";
import { limits } from "./processes.js";
import { compound, work } from "./store.js";
import { notices, number, percent, sentence, span, warnings } from "./wording.js";

const panel = $("#suggestions");

function question() {
  const { bench, screen } = work.forms;
  return { ...compound(), ...bench, ...(bench?.goal === "crystallize" ? limits() : screen) };
}

const material = ({ material_mg: likely, material_upper_mg: most }) =>
  [number(likely), most > likely && el("div", { class: "quiet" }, `up to ${number(most)}`)];

offerDownloads(panel, "suggest", () => [`${work.name} next`, question()]);

export const refreshSuggestions = view(panel, () => work && question(), async (asked) => {
  if (!asked) return [];
  const { rows, messages } = await ask("suggest", asked);
  const total = (name) => rows.reduce((sum, row) => sum + row[name], 0);
  const add = () => addRows(rows.map(({ solvent, temperature_C, unit }) => ({ solvent, temperature_C: String(temperature_C), unit })));
  return [
    el("p", { class: "summary" }, `Together these take about ${number(total("material_mg"))} mg, and remove `,
      el("b", {}, `${percent(total("gain"))} of the doubt`), " (the variance)."),
    el("div", { class: "messages" }, notices(warnings(messages).filter((each) => !each.remark).map((each) => each.text))),
    table(rows, [
      ["Solvent", "strong", (row) => row.solvent],
      ["°C", "number", (row) => row.temperature_C],
      [`Expect, ${rows[0].unit}`, "number", (row) => span(row.lower, row.upper)],
      ["Solid, mg", "number", (row) => material(row)],
      ["Why", "quiet wide", (row) => sentence(row.why)],
    ]),
    el("div", { class: "actions" }, el("button", { class: "primary", onclick: add }, "Add these rows to my measurements")),
  ];
});
