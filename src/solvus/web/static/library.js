// A library to predict. The file and its first results outlive a reload.
import { about, ask, attempt, offerDownloads, view } from "./api.js";
import { $, $$, el, onFile, table } from "./dom.js";
import { page, shelf } from "./store.js";
import { counted, notices, number, warnings } from "./wording.js";

const panel = $("#library"), SHOWN = 200;
const ESTIMATE = /^(solvus_)*(predicted|lower|upper)$/;
let library = await shelf("library").catch(() => null);
// A library may take minutes, so it is not predicted again at each key.
let settings = page.forms.batch;
const query = () => ({ filename: library.file.name, ...settings, ...page.forms.display });

$("#upload-limit").textContent = about.max_upload_bytes / 2 ** 20;
offerDownloads(panel, "predict", () => [`${library.file.name.split(".")[0]} predicted`, library.file, query()]);
$("#batch").onchange = () => {
  settings = page.forms.batch;
  refreshLibrary();
};
onFile($("#library-file"), async (picked) => {
  // A copy, since the picked file can no longer be read once it changes on disk.
  const copy = async () => new File([await picked.slice(0, about.max_upload_bytes + 1).arrayBuffer()], picked.name);
  const keep = async () => shelf("library", (library = { file: await copy(), picked: Date.now() }));
  if (await attempt(panel, keep)) refreshLibrary();
});

async function forget() {
  await shelf("library", (library = null));
  refreshLibrary();
}

export const refreshLibrary = view(panel, () => (library ? [query(), library.picked] : null), async (wanted) => {
  for (const button of $$(".downloads button", panel)) button.disabled = !wanted;
  if (!wanted) return [el("p", { class: "summary" }, "Choose a file with a column of SMILES or names, or an SD file.")];
  const own = library, key = JSON.stringify([wanted, about]);
  if (own.key !== key) {
    Object.assign(own, { answer: await ask("predict", own.file, { ...wanted[0], head: SHOWN }), key });
    await shelf("library", library);
  }
  return results(own.file.name, own.answer);
});

function results(name, { rows, count, messages }) {
  const names = Object.keys(rows[0]), status = names.findLast((each) => /^(solvus_)*status$/.test(each));
  const columns = names.map((column) => {
    const isNumber = rows.some((row) => typeof row[column] === "number");
    const show = (value) => (isNumber && ESTIMATE.test(column) ? number(value) : String(value ?? ""));
    return [column, isNumber ? "number" : "", (row) => el("span", { title: show(row[column]) }, show(row[column]))];
  });
  const conditions = messages.map((each) => each.text.match(/^Predicting( (in|at) .*)/)?.[1] ?? "").join("");
  return [
    el("p", { class: "summary heading" },
      el("span", {}, el("b", {}, name), `: ${counted(count, "row")}${conditions}.`, count > rows.length && ` The first ${rows.length} are shown.`),
      el("button", { class: "link", onclick: forget }, "Forget")),
    el("div", { class: "messages" }, notices(warnings(messages).map((each) => each.text))),
    table(rows, columns, (row) => ({ class: row[status] === "error" ? "failed" : row[status] })),
  ];
}
