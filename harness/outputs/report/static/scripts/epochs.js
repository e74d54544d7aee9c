// The section Epochs: for each sweep, a chart with a line for each seed.
import { byId, drawIfChanged, element, svgElement } from "./elements.js";
import { HEADLINE_SCORES, headlineMean, models, nullsAsNaN, settings, splitsInProse, ticks } from "./data.js";
import { choose } from "./address.js";

const LINE_COLOURS = ["#2a62a0", "#c25e00", "#2e7d32", "#8e44ad", "#555555"];
const LINE_DASHES = ["none", "7 3", "2 3", "9 3 2 3"];
const CURVE_SCORES = [
  { name: "", title: `Mean of the ${HEADLINE_SCORES}`, of: headlineMean },
  ...settings.metrics.map(({ name, title }, column) => ({ name, title, of: (scores) => scores[column] })),
];

// `chosen` holds [split, epoch] for each split.
function chosenEpochs({ seed, chosen }) {
  const epochs = [...new Set(chosen.map(([, epoch]) => epoch))];
  const splitsOf = (epoch) => chosen.filter(([, chosenEpoch]) => chosenEpoch === epoch).map(([split]) => split);
  const uses = epochs.map((epoch) => `epoch ${epoch}${epochs.length > 1 ? ` for ${splitsInProse(splitsOf(epoch))}` : ""}`);
  return `${seed === null ? "Uses" : `Seed ${seed} uses`} ${uses.join("; ")}.`;
}

function chartAxes(points, scoreTitle) {
  const [epochs, scores] = [points.map(({ epoch }) => epoch), points.map(({ score }) => score)];
  const [first, last] = [Math.min(...epochs), Math.max(...epochs)];
  const [low, high] = [Math.min(...scores) - 1, Math.max(...scores) + 1];
  const x = (epoch) => 60 + (384 * (epoch - first)) / (last - first || 1);
  const y = (score) => 190 - (180 * (score - low)) / (high - low);
  const parts = [
    svgElement("text", { x: 252, y: 224, "text-anchor": "middle" }, "Epoch"),
    svgElement("text", { transform: "translate(12 100) rotate(-90)", "text-anchor": "middle" }, scoreTitle),
    ...ticks(low, high, 6, 0.5).flatMap((tick) => [
      svgElement("line", { x1: 54, x2: 450, y1: y(tick), y2: y(tick), stroke: "#d8dde2" }),
      svgElement("text", { x: 49, y: y(tick) + 4, "text-anchor": "end" }, tick),
    ]),
    ...ticks(first, last, 8, 1).map((tick) => svgElement("text", { x: x(tick), y: 207, "text-anchor": "middle" }, tick)),
  ];
  return { x, y, parts };
}

function curveChart(model, shown) {
  const { curves } = model.results;
  const heading = element("h3", {}, model.fullTitle);
  const series = curves.map((curve) => curve.epochs
    .map((epoch, at) => ({ epoch, score: shown.of(nullsAsNaN(curve.scores[at])) }))
    .filter(({ score }) => !Number.isNaN(score)));
  if (!series.flat().length) return element("figure", {}, [heading, "No epoch has this score on every split."]);
  const { x, y, parts } = chartAxes(series.flat(), shown.title);
  const captions = curves.map((curve, index) => {
    const pen = { fill: "none", stroke: LINE_COLOURS[index % LINE_COLOURS.length], "stroke-width": 1.8 };
    const line = { ...pen, "stroke-dasharray": LINE_DASHES[index % LINE_DASHES.length] };
    const points = series[index];
    parts.push(svgElement("polyline", { ...line, points: points.map(({ epoch, score }) => [x(epoch), y(score)]).join(" ") }));
    for (const { epoch, score } of points.filter((point) => curve.chosen.some(([, chosenEpoch]) => chosenEpoch === point.epoch))) {
      parts.push(svgElement("circle", { ...pen, cx: x(epoch), cy: y(score), r: 4.5 }));
    }
    const sample = svgElement("svg", { viewBox: "0 0 30 8", style: "width: 30px" }, svgElement("path", { ...line, d: "M0 4H30" }));
    return element("p", { class: "note" }, [sample, ` ${chosenEpochs(curve)}`]);
  });
  const chart = svgElement("svg", { viewBox: "0 0 460 230", role: "img", "aria-label": `${model.fullTitle}: ${shown.title}, by epoch` }, parts);
  return element("figure", {}, [heading, chart, element("figcaption", {}, captions)]);
}

export function drawCurves({ address }) {
  const shown = CURVE_SCORES.find(({ name }) => name === address.score) ?? CURVE_SCORES[0];
  const select = byId("epoch-score");
  drawIfChanged(select, [], () => select.append(...CURVE_SCORES.map(({ title, name }) => new Option(title, name))));
  select.value = shown.name;
  byId("curves").replaceChildren(...models.filter(({ isSweep }) => isSweep).map((model) => curveChart(model, shown)));
}

byId("epoch-score")?.addEventListener("change", ({ target }) => choose(target, { score: target.value }));
