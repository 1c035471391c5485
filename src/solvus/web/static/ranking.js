// The ranking, with each interval over the one that the structure alone gives.
import { ask, offerDownloads, view } from "./api.js";
import { noteMeasured } from "./curves.js";
import { $, el, table } from "./dom.js";
import { showRemarks } from "./measurements.js";
import { axis, intervalBar, logScale } from "./scales.js";
import { compound, work } from "./store.js";
import { counted, notices, number, span } from "./wording.js";

const panel = $("#ranking"), MOST_ANIMATED = 30;
const question = () => ({ ...compound(), ...work.forms.screen });
const bySolvent = (rows) => new Map(rows.filter((row) => row.predicted != null).map((row) => [row.solvent, row]));
const notesOf = (row) => (row.note ? row.note.split("; ") : []);
const isMeasured = (row) => row.note.includes("measured in");
let unmeasured = {};

offerDownloads(panel, "screen", () => [`${work.name} solubility`, question()]);

export const refreshRanking = view(panel, () => work && [question(), work.forms.shown], async (wanted) => {
  if (!wanted) return [];
  const [asked, shown] = wanted, bare = { ...asked, measured: [] };
  if (unmeasured.key !== JSON.stringify(bare)) {
    unmeasured = { rows: (await ask("screen", bare)).rows, key: JSON.stringify(bare) };
  }
  let { rows } = unmeasured, messages = [];
  try {
    if (asked.measured.length) ({ rows, messages } = await ask("screen", asked));
  } catch (error) {
    messages = [{ level: "error", text: `no measurement is used: ${error.message}`, rows: [] }];
  }
  showRemarks(messages);
  noteMeasured(rows.filter(isMeasured).map((row) => row.solvent));
  const content = ranking(rows, shown?.benign, bySolvent(unmeasured.rows), bySolvent(unmeasured.latest ?? []));
  unmeasured.latest = rows;
  return content;
});

function ranking(rows, onlyBenign, before, previous) {
  const general = notesOf(rows[0]).filter((note) => rows.every((row) => notesOf(row).includes(note)));
  const kept = rows.filter((row) => !onlyBenign || row.ich_class === 3 || row.solvent === "water");
  const ends = [...before.values(), ...rows].flatMap((row) => [row.lower, row.upper]);
  const scale = logScale(ends, 5);
  const bar = (row) => row.predicted != null && intervalBar(scale, row, {
    ghost: before.get(row.solvent),
    was: kept.indexOf(row) < MOST_ANIMATED && previous.get(row.solvent),
    kind: isMeasured(row) ? "measured" : "",
  });
  return [
    summary(typicalFactor(bySolvent(rows)), typicalFactor(before), rows),
    el("div", { class: "messages" }, notices(general)),
    table(kept, [
      ["Solvent", "", (row) => named(row, notesOf(row).filter((note) => !general.includes(note)))],
      [rows[0].unit, "number strong", (row) => number(row.predicted)],
      ["90% interval", "number quiet wide", (row) => span(row.lower, row.upper)],
      [axis(scale), "plot", bar],
      ["ICH", "number quiet wide", (row) => row.ich_class],
      ["bp, °C", "number quiet wide", (row) => row.boiling_point_C?.toFixed(0)],
    ]),
  ];
}

function named(row, notes) {
  if (!notes.length) return row.solvent;
  const [kind, word] = isMeasured(row) ? ["measured", "measured"] : ["", row.status === "ok" ? "note" : "!"];
  const badge = el("span", { class: `badge ${kind}` }, word), text = notes.join("; ");
  return el("details", { title: text }, el("summary", {}, row.solvent, badge), el("p", {}, text));
}

function typicalFactor(rows) {
  const factors = [...rows.values()].map((row) => Math.sqrt(row.upper / row.lower)).sort((a, b) => a - b);
  return +factors[factors.length >> 1]?.toPrecision(2);
}

function summary(now, before, rows) {
  const change = now === before && !rows.some(isMeasured)
    ? ". Each measurement that you add narrows them all."
    : `, against ${before} from the structure alone (grey).`;
  return el("p", { class: "summary" },
    `${counted(rows.length, "solvent")} at ${rows[0].temperature_C} °C. A typical interval spans `,
    el("b", {}, `a factor of ${now}`), " either way", change);
}
