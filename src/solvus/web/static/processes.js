// The leading crystallisations, with the chosen one as steps.
import { ask, offerDownloads, view } from "./api.js";
import { $, $$, el, table } from "./dom.js";
import { axis, intervalBar, linearScale } from "./scales.js";
import { compound, work } from "./store.js";
import { counted, number, percent, sentence } from "./wording.js";

const panel = $("#processes"), OF_EACH_KIND = 5;
const YIELDS = linearScale(0, 1, 0.5, (share) => `${100 * share}%`);
const nameOf = (row) => [row.solvent, row.antisolvent].filter(Boolean).join(" + ");
const listed = (text = "") => text.split(";").map((each) => each.trim()).filter(Boolean);

export function limits() {
  const given = work.forms.limits ?? {};
  return { ...given, min_yield: given.min_yield && `${given.min_yield}%` };
}

function question() {
  const own = work.forms.own ?? {};
  return { ...compound(), ...limits(), ...own, impurity: listed(own.impurity), impurity_level: listed(own.impurity_level) };
}

offerDownloads(panel, "crystallize", () => [`${work.name} crystallisation`, question()]);

export const refreshProcesses = view(panel, () => work && question(), async (asked) => {
  if (!asked) return [];
  const { rows, count, first_choice, not_modelled } = await ask("crystallize", asked, { best: OF_EACH_KIND });
  const chosen = el("div", { class: "summary" });
  const list = table(rows, COLUMNS, (row) => ({
    class: "choosable", tabindex: 0, onclick: () => choose(row), onkeydown: ({ key }) => key === "Enter" && choose(row),
  }));

  function choose(row) {
    $$("tbody tr", list).forEach((tr, index) => (tr.ariaCurrent = rows[index] === row));
    chosen.replaceChildren(
      el("h3", {}, `${row.rank === first_choice && count > 1 ? "First choice" : `Process ${row.rank}`}: ${nameOf(row)}`),
      el("ol", {}, row.steps.map((step) => el("li", {}, step))),
      el("p", { class: "quiet" }, `Its chance of meeting the limits is ${percent(row.chance)}. `, row.note && `${sentence(row.note)}.`),
    );
  }

  choose(rows.find((row) => row.rank === first_choice));
  const order = `The best of ${counted(count, "process", "processes")}: of each kind, and in class 3 solvents. Volumes are L/kg. Pick one to see its steps.`;
  return [chosen, count > 1 && el("p", { class: "quiet" }, order), list, el("div", { class: "messages" }, el("p", {}, not_modelled))];
});

const flags = (row) => row.flags.split(", ").filter(Boolean).map((flag) => el("span", { class: `badge ${flag}` }, flag));
const volumes = (row) => [row.volumes, row.antisolvent_volumes].filter(Boolean).map(number).join(" + ");
const COLUMNS = [
  ["#", "number quiet wide", (row) => row.rank],
  ["Solvent + antisolvent", "", (row) => [nameOf(row), flags(row)]],
  ["°C", "number wide", (row) => `${row.hot_C} → ${row.cold_C}`],
  ["Volumes", "number", volumes],
  ["Yield", "number", (row) => percent(row.yield)],
  [axis(YIELDS), "plot wide", (row) => intervalBar(YIELDS, { predicted: row.yield, lower: row.yield_lower, upper: row.yield_upper })],
  ["Chance", "number strong", (row) => percent(row.chance)],
  ["ICH", "number quiet wide", (row) => row.ich_class],
];
