// Numbers and messages in words.
import { $, el } from "./dom.js";

export function number(value) {
  if (value == null) return "";
  const size = Math.abs(value);
  return size && (size < 1e-4 || size >= 1e6) ? value.toExponential(1) : String(+value.toPrecision(3));
}

export const span = (low, high) => (low == null ? "" : `${number(low)} to ${number(high)}`);

export const percent = (share) =>
  share >= 0.995 ? ">99%" : share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** A message as a sentence, with each option of the command called what the page calls it. */
export function sentence(text) {
  const worded = text.replace(/--([a-z-]+)/g, (option, name) => {
    const label = $(`label > [name=${name.replaceAll("-", "_")}]`)?.parentNode;
    return label ? `“${label.firstChild.textContent.trim()}”` : option;
  });
  return worded.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}

export const notices = (texts) => texts.map((text) => el("p", {}, sentence(text)));

export const warnings = (messages) => messages.filter((each) => each.level !== "info");
