// The table of measurements: typed, pasted or uploaded.
import { ask, attempt, offerDownloads } from "./api.js";
import { $, $$, el, onFile } from "./dom.js";
import { changed, restoreForms, work } from "./store.js";
import { notices, warnings } from "./wording.js";

const panel = $("#measurements"), sheet = $(".sheet", panel), more = $("#more-columns");
const HEADINGS = {
  solvent: "Solvent", temperature_C: "°C", solubility: "Solubility", unit: "Unit",
  uncertainty: "±", series: "Series", form: "Form", pH: "pH", solute: "Other compound",
};
const NAMES = Object.keys(HEADINGS), OPTIONAL = NAMES.slice(4);
const LISTS = { solvent: "solvents", unit: "units" };
const classOf = (name) => (OPTIONAL.includes(name) ? "optional" : null);
const blankRow = () => ({ temperature_C: "25", unit: work.rows.at(-1)?.unit || "mg/mL" });
const lines = () => $$("tr", sheet).slice(1);

more.onchange = () => sheet.classList.toggle("whole", more.checked);
onFile($("#measured-file"), upload);
offerDownloads(panel, "measurements/write", () => [`${work.name} measurements`, { solute: work.smiles, measured: work.rows }]);

/** The last line is always blank, and becomes a row once it is typed in. */
export function showMeasurements() {
  const head = NAMES.map((name) => el("th", { class: classOf(name) }, HEADINGS[name]));
  sheet.replaceChildren(el("tr", {}, head, el("th")), ...[...work.rows, blankRow()].map(line));
  more.checked = work.rows.some((row) => OPTIONAL.some((name) => row[name]));
  more.onchange();
  const remarks = notices(work.fileRemarks ?? []);
  remarks.at(-1)?.append(" ", el("button", { class: "link", onclick: dismiss }, "Dismiss"));
  $("#file-remarks").replaceChildren(...remarks);
}

function dismiss() {
  delete work.fileRemarks;
  rowsChanged();
}

/** A row with a value takes the place of one that was waiting for it. */
export function addRows(rows) {
  for (const row of rows) {
    const same = work.rows.filter((x) => x.solvent === row.solvent && x.temperature_C === row.temperature_C);
    const waiting = same.find((x) => !x.solubility);
    if (waiting) Object.assign(waiting, row);
    else if (!same.some((x) => NAMES.every((name) => (x[name] ?? "") === (row[name] ?? "")))) work.rows.push(row);
  }
  rowsChanged();
}

export function showRemarks(messages) {
  const doubts = warnings(messages);
  lines().forEach((tr, index) => tr.classList.toggle("doubted", doubts.some((each) => each.rows.includes(index + 1))));
  const texts = doubts.map((each) => (each.remark ? `Row ${each.rows.join(", ")}: ${each.remark}` : each.text));
  $("#row-remarks").replaceChildren(...notices(texts.map((text) => text.replace("the table: ", ""))));
}

function rowsChanged() {
  showMeasurements();
  changed();
}

function line(row, index) {
  const cell = (name, column) => el("td", { class: classOf(name) }, el("input", {
    name, value: row[name], list: LISTS[name], autocomplete: "off", spellcheck: "false",
    "aria-label": `${HEADINGS[name]}, row ${index + 1}`,
    oninput: ({ target }) => {
      row[name] = target.value;
      if (index === work.rows.length) sheet.append(line(blankRowAfter(row), index + 1));
      changed({ isTyping: true });
    },
    onkeydown: ({ key }) => key === "Enter" && lines()[index + 1]?.querySelector("input").focus(),
    onpaste: (event) => paste(event, index, column),
  }));
  const remove = () => {
    work.rows.splice(index, 1);
    rowsChanged();
  };
  const button = el("button", { class: "link", "aria-label": `Remove row ${index + 1}`, onclick: remove }, "×");
  return el("tr", {}, NAMES.map(cell), el("td", {}, button));
}

function blankRowAfter(row) {
  work.rows.push(row);
  return blankRow();
}

/** Cells with a header are read as a file would be. Bare cells fill the grid, as in a spreadsheet. */
function paste(event, top, left) {
  const text = event.clipboardData.getData("text/plain");
  const cells = text.split(/\r\n?|\n/).filter((each) => each.trim()).map((each) => each.split("\t"));
  if (cells.flat().length < 2) return;
  event.preventDefault();
  const hasHeader = cells.some((row) => row.some((cell) => /^\W*(solvents?|solubility|temp|conc)/i.test(cell)));
  if (hasHeader) return upload(new File([text], "pasted.tsv"));
  cells.forEach((values, down) => {
    const row = (work.rows[top + down] ??= blankRow());
    NAMES.slice(left, left + values.length).forEach((name, across) => (row[name] = values[across].trim()));
  });
  rowsChanged();
}

function upload(file) {
  const target = work;
  attempt(panel, async () => {
    const query = { filename: file.name, solute: work.smiles, ...work.forms.reading };
    const { rows, messages, ...melting } = await ask("measurements/read", file, query);
    if (work !== target) return;
    const stated = Object.entries(melting).filter(([, value]) => value != null);
    work.forms.solid = { ...Object.fromEntries(stated), ...work.forms.solid };
    work.fileRemarks = rows.length ? warnings(messages).map((each) => each.text) : [`${file.name} has no values yet`];
    restoreForms();
    addRows(rows);
  });
}
