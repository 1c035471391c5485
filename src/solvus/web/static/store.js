// What is typed is kept in the browser at once, so a reload loses nothing.
import { $$ } from "./dom.js";

const PAGE = "solvus", COMPOUND = "solvus:";
const read = (key) => JSON.parse(localStorage.getItem(key));

export const page = { mode: "one", tab: "ranking", forms: {}, ...read(PAGE) };
/** Each compound has its own measurements and settings. */
export let work = read(COMPOUND + page.smiles);

export function save() {
  localStorage.setItem(PAGE, JSON.stringify(page));
  if (work) localStorage.setItem(COMPOUND + work.smiles, JSON.stringify(work));
}

export function changed({ isTyping = false } = {}) {
  save();
  document.dispatchEvent(new CustomEvent("changed", { detail: { isTyping } }));
}

export function open(structure) {
  work = { rows: [], forms: {}, ...structure, ...read(COMPOUND + structure.smiles), opened: Date.now() };
  page.smiles = work.smiles;
  save();
}

export function forget() {
  localStorage.removeItem(COMPOUND + work.smiles);
  work = page.smiles = null;
  delete page.forms.finder;
  save();
}

export const compounds = () =>
  Object.keys(localStorage).filter((key) => key.startsWith(COMPOUND)).map(read).sort((a, b) => b.opened - a.opened);

const keeperOf = (form) => ("work" in form.dataset ? work : page);

export function keepForms() {
  for (const form of $$("form")) {
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ inputType }) => {
      const entries = [...new FormData(form)].filter(([, value]) => value.trim());
      keeperOf(form).forms[form.id] = Object.fromEntries(entries);
      changed({ isTyping: Boolean(inputType) });
    });
  }
}

export function restoreForms() {
  for (const form of $$("form")) {
    form.reset();
    for (const [name, value] of Object.entries(keeperOf(form)?.forms[form.id] ?? {})) {
      const field = form.elements[name];
      if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
      if (field?.closest("details")) field.closest("details").open = true;
    }
  }
}

/** What every question about the compound starts from. */
export const compound = () => ({
  solute: work.smiles, name: work.name, measured: work.rows, ...work.forms.solid, ...page.forms.display,
});

/** Read or, given a value, write something too large for localStorage, such as a file. */
export function shelf(key, value) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(PAGE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(PAGE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(PAGE, "readwrite");
      const store = transaction.objectStore(PAGE);
      const request = value === undefined ? store.get(key) : store.put(value, key);
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    };
  });
}
