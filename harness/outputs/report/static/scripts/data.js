// What Python put into the page. It never changes. A model is one model on one dataset.
const parsed = (script) => JSON.parse(script.textContent);
const settings = parsed(byId("settings"));

// A model's scores and timelines are parsed when they are first needed, so that the page opens at once.
function modelOf(dataset, summary, script) {
  let results;
  return {
    ...summary,
    dataset,
    key: `${dataset.name}/${summary.name}`,
    fullTitle: `${summary.listedTitle} on ${dataset.title}`,
    get results() {
      return (results ??= parsed(script));
    },
  };
}

const datasets = every(".dataset").map(({ children: [own, ...scripts] }) => {
  const dataset = parsed(own);
  dataset.models = dataset.models.map((summary, index) => modelOf(dataset, summary, scripts[index]));
  return dataset;
});
const models = datasets.flatMap((dataset) => dataset.models);
const modelNamed = (dataset, name) => dataset.models.find((model) => model.name === name);

const numbers = (values) => values.map((value) => value ?? NaN); // JSON has null for NaN
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const headlineMean = (scores) => mean(scores.filter((_, column) => settings.metrics[column].isHeadline));
const HEADLINE_SCORES = settings.metrics.every((metric) => metric.isHeadline) ? "scores" : "headline scores";

const hasVideo = (model, video) => model.results.seeds[0].scores[video] !== null;

// Each metric's mean over the seeds. All are NaN where the model lacks the video.
function videoScores(model, video) {
  if (!model || !hasVideo(model, video)) return settings.metrics.map(() => NaN);
  return settings.metrics.map((_, column) => mean(model.results.seeds.map((seed) => seed.scores[video][column] ?? NaN)));
}
