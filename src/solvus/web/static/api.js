// Asking the server, and showing in a panel that it is busy or has refused.
import { $, $$, el, present } from "./dom.js";
import { sentence } from "./wording.js";

export const about = await (await fetch("api/about")).json();

/** The body is a file, or else is sent as JSON. */
async function post(route, body, query) {
  const isFile = body instanceof Blob;
  if (isFile && body.size > about.max_upload_bytes) {
    throw new Error(`the file is over the limit of ${about.max_upload_bytes / 2 ** 20} MB; use the solvus command for it`);
  }
  const response = await fetch(`api/${route}?${new URLSearchParams(query)}`, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("the server is not answering; run “solvus serve” again. Your work is kept");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const ask = async (route, body, query = {}) => (await post(route, body, query)).json();

export const complain = (panel, text) => ($(".error", panel).textContent = sentence(text));

/** Run a task, with its failure as the panel's error. Tells whether it succeeded. */
export async function attempt(panel, task) {
  panel.ariaBusy = "true";
  try {
    await task();
    complain(panel, "");
    return true;
  } catch (error) {
    complain(panel, error.message);
    return false;
  } finally {
    panel.ariaBusy = "false";
  }
}

/** A function that brings a panel up to date. It has one question out at a time, the latest. */
export function view(panel, question, answer) {
  const result = $(".result", panel), latest = () => JSON.stringify(question());
  let shown, isBusy;
  return async () => {
    if (isBusy || (latest() === shown && result.hasChildNodes())) return;
    isBusy = true;
    let asked, content;
    do {
      [asked, content] = [latest(), []];
      await attempt(panel, async () => (content = await answer(JSON.parse(asked))));
    } while (asked !== latest());
    result.replaceChildren(...present(content));
    [shown, isBusy] = [asked, false];
  };
}

/** Make a panel's Save buttons work. `request` gives the file's name, the body and any query. */
export function offerDownloads(panel, route, request) {
  for (const button of $$(".downloads button", panel)) {
    button.onclick = () =>
      attempt(panel, async () => {
        const [name, body, query] = request();
        const file = await (await post(route, body, { ...query, format: button.value })).blob();
        const link = el("a", { href: URL.createObjectURL(file), download: `${name}.${button.value}` });
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      });
  }
}
