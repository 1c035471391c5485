// Building elements. Text only ever goes in as text.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

export const el = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Each column is [heading, classes, cell of a row]. */
export function table(rows, columns, attributesOf = () => ({})) {
  const head = columns.map(([heading, classes]) => el("th", { class: classes }, heading));
  const body = rows.map((row) =>
    el("tr", attributesOf(row), columns.map(([, classes, cell]) => el("td", { class: classes }, cell(row)))),
  );
  return el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)));
}

/** Call back with each file that is picked, even the same one twice. */
export function onFile(input, take) {
  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    if (file) take(file);
  };
}
