// Axes, and an interval drawn as a bar in a table.
import { el } from "./dom.js";

/** `at` gives a value's place from 0 to 1. */
export function logScale(values, mostTicks) {
  const logs = values.filter((each) => each > 0).map(Math.log10);
  let low = Math.min(...logs), high = Math.max(...logs);
  // A short axis runs on to whole decades, so that it has two ticks.
  if (high - low < 2) [low, high] = [Math.floor(low), Math.floor(high) + 1];
  const step = Math.ceil((high - low) / mostTicks), ticks = [];
  for (let power = Math.ceil(low / step) * step; power <= high; power += step) ticks.push(+`1e${power}`);
  const label = (value) => (value < 1e-3 || value > 1e4 ? value.toExponential(0) : String(value));
  return { at: (value) => (Math.log10(value) - low) / (high - low), ticks, label };
}

export function linearScale(low, high, step, label = String) {
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick + 0);
  return { at: (value) => (value - low) / (high - low), ticks, label };
}

const place = (scale, value) => ({ left: `${100 * scale.at(value)}%` });
const extent = (scale, { lower, upper }) => ({
  ...place(scale, lower), width: `${100 * (scale.at(upper) - scale.at(lower))}%`,
});

export const axis = (scale) =>
  el("div", { class: "track" }, scale.ticks.map((tick) => el("span", { class: "tick", style: place(scale, tick) }, scale.label(tick))));

const rules = (scale) => ({
  backgroundImage: scale.ticks.map(() => "var(--rule)").join(),
  backgroundPositionX: scale.ticks.map((tick) => place(scale, tick).left).join(),
});

/** It moves from where it `was`, over a grey `ghost`. */
export function intervalBar(scale, interval, { ghost, was, kind = "" } = {}) {
  const bar = el("span", { class: "bar", style: extent(scale, interval) });
  const dot = el("span", { class: "dot", style: place(scale, interval.predicted) });
  if (was && !matchMedia("(prefers-reduced-motion)").matches) {
    const timing = { duration: 500, easing: "ease-out" };
    bar.animate([extent(scale, was), extent(scale, interval)], timing);
    dot.animate([place(scale, was.predicted), place(scale, interval.predicted)], timing);
  }
  return el("div", { class: `track ${kind}`, style: rules(scale) }, ghost && el("span", { class: "ghost", style: extent(scale, ghost) }), bar, dot);
}
