// What Python put into the page, which never changes, and how its numbers are written.
// A model is one model on one dataset.
import { byId, findAll } from "./elements.js";

const parseJson = (script) => JSON.parse(script.textContent);
export const settings = parseJson(byId("settings"));

// A model's scores and timelines are parsed when they are first needed, so that the page opens at once.
function modelOf(dataset, summary, script) {
  let results;
  return {
    ...summary,
    dataset,
    key: `${dataset.name}/${summary.name}`,
    fullTitle: `${summary.title} on ${dataset.title}`,
    get results() {
      return (results ??= parseJson(script));
    },
  };
}

export const datasets = findAll(".dataset").map(({ children: [shared, ...scripts] }) => {
  const dataset = parseJson(shared);
  dataset.models = dataset.models.map((summary, index) => modelOf(dataset, summary, scripts[index]));
  return dataset;
});
export const models = datasets.flatMap((dataset) => dataset.models);
export const modelNamed = (dataset, name) => dataset.models.find((model) => model.name === name);

export const nullsAsNaN = (values) => values.map((value) => value ?? NaN); // JSON has null for NaN
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
export const headlineMean = (scores) => mean(scores.filter((_, column) => settings.metrics[column].isHeadline));
export const HEADLINE_SCORES = settings.metrics.every((metric) => metric.isHeadline) ? "scores" : "headline scores";

export const hasVideo = (model, video) => model.results.seeds[0].scores[video] !== null;

// Each metric's mean over the seeds. All are NaN where the model lacks the video.
export function videoScores(model, video) {
  if (!model || !hasVideo(model, video)) return settings.metrics.map(() => NaN);
  return settings.metrics.map((_, column) => mean(model.results.seeds.map((seed) => seed.scores[video][column] ?? NaN)));
}

// Numbers and lists, written as Python writes them in the other tables. A missing score is NaN.
const NO_VALUE = "–";

export function fixed(value) {
  if (Number.isNaN(value)) return NO_VALUE;
  const text = (Math.abs(value) + settings.roundingSlack).toFixed(settings.decimals);
  return value < 0 && Number(text) ? `-${text}` : text;
}

export const signed = (value) => (Number(fixed(value)) > 0 ? `+${fixed(value)}` : fixed(value));
export const wholeNumber = (value) => Math.round(value).toLocaleString("en");
export const counted = (count, noun) => `${wholeNumber(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;
export const inProse = (words) => new Intl.ListFormat("en-GB").format(words);
export const splitsInProse = (names) => `${names.length > 1 ? "splits" : "split"} ${inProse(names)}`;
export const sentences = (...all) => all.filter(Boolean).join(" ");

// About `count` round numbers from low to high, at least `finest` apart.
export function ticks(low, high, count, finest) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) values.push(+(index * step).toPrecision(12));
  return values;
}
