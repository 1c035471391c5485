// The page: which compound is open, which tab is shown, and when to ask again.
import { about, ask, attempt, complain } from "./api.js";
import { refreshCurves } from "./curves.js";
import { $, $$, el, onFile } from "./dom.js";
import { refreshLibrary } from "./library.js";
import { showMeasurements } from "./measurements.js";
import { refreshProcesses } from "./processes.js";
import { refreshRanking } from "./ranking.js";
import { compounds, forget, keepForms, open, page, restoreForms, save, work } from "./store.js";
import { refreshSuggestions } from "./suggestions.js";

const TYPING_PAUSE_MS = 250, MOST_RECENT = 8;
const EXAMPLES = ["paracetamol", "ibuprofen", "naproxen"];
const TABS = { curves: refreshCurves, suggestions: refreshSuggestions, processes: refreshProcesses };
let typing;

async function refresh() {
  for (const tab of $$("[role=tab]")) {
    const isShown = page[tab.parentNode.dataset.choice] === tab.value;
    tab.ariaSelected = isShown;
    $(`#${tab.value}`).hidden = !isShown;
  }
  if (page.mode === "library") return refreshLibrary();
  // Whatever the tab, the ranking brings the remarks on the measurements.
  await refreshRanking();
  TABS[page.tab]?.();
}

function showCompound() {
  restoreForms();
  $("#one").classList.toggle("empty", !work);
  $("#workspace").hidden = !work;
  document.title = work ? `${work.name} – solvus` : "solvus";
  if (work) {
    $("#compound h2").textContent = work.name;
    $("#compound img").src = `data:image/svg+xml,${encodeURIComponent(work.svg)}`;
    $("#formula").textContent = `${work.smiles} · ${work.molar_mass.toFixed(2)} g/mol`;
    complain($("#measurements"), "");
    showMeasurements();
  }
  const others = compounds().filter((each) => each.smiles !== work?.smiles).slice(0, MOST_RECENT);
  const chips = others.length || work ? others.map((each) => [each.name, each.smiles]) : EXAMPLES.map((name) => [name, name]);
  $("#recent").replaceChildren(
    chips.length ? el("span", { class: "quiet" }, others.length ? "Earlier" : "Try") : "",
    ...chips.map(([name, solute]) => el("button", { title: solute, onclick: () => find(solute) }, name)),
  );
  refresh();
}

function find(solute, name) {
  return attempt($("#entry"), async () => {
    const structure = await ask("structure", { solute });
    delete page.forms.finder;
    // Another compound's results must not stand beside this structure, even for a moment.
    if (structure.smiles !== work?.smiles) $$("#results .result").forEach((each) => each.replaceChildren());
    open({ ...structure, name: name ?? structure.name });
    showCompound();
  });
}

$("#about").textContent = `solvus ${about.version}, model “${about.model}”.`;
$("#solvents").append(...about.solvents.map((name) => el("option", {}, name)));
$("#finder").onsubmit = ({ target }) => void find(target.elements.solute.value);
onFile($("#mol-file"), async (file) => find(await file.text(), file.name.replace(/\.\w+$/, "")));
$("#forget").onclick = () => {
  if (work.rows.length && !confirm(`Forget ${work.name} and its measurements?`)) return;
  forget();
  showCompound();
};
for (const tab of $$("[role=tab]")) {
  tab.onclick = () => {
    page[tab.parentNode.dataset.choice] = tab.value;
    save();
    refresh();
  };
}
document.addEventListener("changed", ({ detail }) => {
  clearTimeout(typing);
  typing = setTimeout(refresh, detail.isTyping ? TYPING_PAUSE_MS : 0);
});
// Another window may have this compound open too, and neither must write over the other's rows.
addEventListener("storage", ({ key, newValue }) => {
  if (!work || !newValue || !key.endsWith(`:${work.smiles}`)) return;
  Object.assign(work, JSON.parse(newValue));
  showCompound();
});
keepForms();
showCompound();
