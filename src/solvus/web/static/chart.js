// Curves with their intervals and measured points, on one pair of axes.
import { el, svg } from "./dom.js";
import { linearScale, logScale } from "./scales.js";
import { number, span } from "./wording.js";

const HEIGHT = 330, LEFT = 56, RIGHT = 14, TOP = 10, BOTTOM = 42, COLOURS = 7;
const MARKS = { "": "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", "<": "m-7-5h14l-7 12z", ">": "m-7 5h14l-7-12z" };

export function chart(title, along, lines, points) {
  const curves = [...Map.groupBy(lines, (row) => row.name)].map(([name, rows], index) => ({
    name, rows, colour: `c${index % COLOURS}`, points: points.filter((point) => point.name === name),
  }));
  const plot = el("div"), readout = el("p", { class: "quiet readout" });
  new ResizeObserver(() => {
    if (plot.clientWidth) plot.replaceChildren(drawing(curves, along, plot.clientWidth, readout));
  }).observe(plot);
  const legend = el("div", { class: "legend" }, curves.map(({ name, colour }) => el("span", { class: colour }, name)));
  return el("figure", {}, el("h3", {}, title), legend, plot, readout);
}

function drawing(curves, along, width, readout) {
  const rows = curves.flatMap((curve) => curve.rows), places = rows.map((row) => row.at);
  const measured = curves.flatMap((curve) => curve.points.map((point) => point.measured));
  const first = Math.min(...places), last = Math.max(...places);
  const across = linearScale(first, last, width > 500 && last - first <= 100 ? 10 : 20);
  const up = logScale([...rows.flatMap((row) => [row.lower, row.upper]), ...measured], 9);
  const floor = HEIGHT - BOTTOM, inner = width - LEFT - RIGHT;
  const x = (value) => LEFT + inner * across.at(value), y = (value) => floor - (floor - TOP) * up.at(value);
  const path = (some, name) => some.map((row) => `${x(row.at)},${y(row[name])}`).join(" ");
  const text = (words, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, words);
  const cursor = svg("path", { class: "cursor" });

  function read({ offsetX }) {
    const at = Math.round(Math.min(Math.max(first + ((offsetX - LEFT) / inner) * (last - first), first), last));
    cursor.setAttribute("d", `M${x(at)} ${TOP}V${floor}`);
    readout.textContent = `At ${at}${along.unit}: ${curves.flatMap((curve) => reading(curve, at)).join("; ")}`;
  }

  return svg("svg", { width, height: HEIGHT, role: "img", "aria-label": along.title, onpointermove: read },
    up.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${LEFT} ${y(tick)}h${inner}` }),
      text(up.label(tick), { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }),
    ]),
    across.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${x(tick)} ${TOP}V${floor}` }),
      text(across.label(tick), { x: x(tick), y: floor + 17 }),
    ]),
    text(along.title, { x: LEFT + inner / 2, y: HEIGHT - 5 }),
    text(rows[0].unit, { transform: `translate(11 ${floor / 2}) rotate(-90)` }),
    curves.map(({ rows, points, colour }) => svg("g", { class: colour },
      svg("polygon", { class: "band", points: `${path(rows, "lower")} ${path(rows.toReversed(), "upper")}` }),
      svg("polyline", { class: "line", points: path(rows, "predicted") }),
      points.map((point) => svg("path", { class: "point", d: `M${x(point.at)} ${y(point.measured)}${MARKS[point.qualifier]}` })),
    )),
    cursor);
}

/** A curve's value and interval, between its points as the line is drawn. */
function reading({ name, rows }, at) {
  const next = rows.findIndex((row, index) => index && row.at >= at);
  if (next < 0 || at < rows[0].at) return [];
  const from = rows[next - 1], to = rows[next], share = (at - from.at) / (to.at - from.at);
  const value = (column) => from[column] * (to[column] / from[column]) ** share;
  return `${name} ${number(value("predicted"))} (${span(value("lower"), value("upper"))})`;
}
