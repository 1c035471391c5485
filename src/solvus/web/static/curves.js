// Solvents compared against temperature, and pairs against composition.
import { ask, view } from "./api.js";
import { chart } from "./chart.js";
import { $, el } from "./dom.js";
import { compound, work } from "./store.js";

const panel = $("#curves"), fields = $("#compared").elements;
const USUAL = "ethanol, ethyl acetate, water, heptane";
const MOST_MEASURED = 6;
const TEMPERATURE = { title: "Temperature (°C)", unit: " °C" };
const COMPOSITION = { title: "First solvent (% by volume)", unit: "%" };
let measured = [];

/** Until the user names some, the curves are of the solvents that they have measured. */
export function noteMeasured(solvents) {
  measured = solvents.slice(0, MOST_MEASURED);
}

function question() {
  fields.solvents.placeholder = measured.join(", ") || USUAL;
  const usual = { solvents: fields.solvents.placeholder, pairs: fields.pairs.placeholder };
  return work && { ...compound(), ...usual, ...work.forms.compared };
}

export const refreshCurves = view(panel, question, async (asked) => {
  if (!asked) return [];
  const { lines, points } = await ask("curves", asked);
  const figure = (against, title, along) => {
    const own = (rows) => rows.filter((row) => row.against === against);
    return own(lines).length > 0 && chart(title, along, own(lines), own(points));
  };
  return [
    figure("temperature", "Against temperature", TEMPERATURE),
    figure("composition", "Against composition", COMPOSITION),
    el("p", { class: "quiet" }, "Lines are medians, and bands 90% intervals. Dots are measurements, and a triangle is a bound."),
  ];
});
