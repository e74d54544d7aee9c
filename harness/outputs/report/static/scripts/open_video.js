// The open video, with the chosen models first, and the recipes that draw it for a paper or as a film.
import { byId, element, joinWithSpaces } from "./elements.js";
import { hasVideo, sentences, wholeNumber } from "./data.js";
import { setChanges } from "./address.js";
import { drawTimelines } from "./timelines.js";

const VIDEO_FILE = "videos/{video}.mp4"; // an example, for the user to change
const MOST_OTHERS = 20; // further models, until the address asks for all

export function drawOpenVideo(view) {
  const { address, dataset, pair, video } = view;
  const { name, split } = dataset.videos[video];
  const chosen = pair.filter((model) => hasVideo(model, video));
  const lacking = pair.filter((model) => !chosen.includes(model));
  const others = dataset.models.filter((model) => !pair.includes(model) && model.splits.includes(split));
  const shownOthers = (address.bars === "all" ? others : others.slice(0, MOST_OTHERS)).filter((model) => hasVideo(model, video));
  // Models with other views may fill the first places, and one model at least must be drawn.
  if (!chosen.length && !shownOthers.length) shownOthers.push(others.find((model) => hasVideo(model, video)));

  byId("video-title").replaceChildren(name, " ", element("small", {}, `${dataset.title}, split ${split}`));
  byId("video-lacking").textContent = sentences(...lacking.map(({ title }) => `${title} was not scored on ${name}, so it has no bar.`));
  drawTimelines(dataset, video, [...chosen, ...shownOthers]);
  byId("more-bars").hidden = others.length <= MOST_OTHERS;
  byId("more-bars").textContent = address.bars === "all" ? "Show fewer models" : `Show all ${wholeNumber(chosen.length + others.length)} models`;
  setChanges(byId("more-bars"), { bars: address.bars === "all" ? "" : "all", place: "open-video" });
  byId("unscored-frames").textContent = sentences(
    dataset.step > 1 && `The bars show every frame, but only one frame in ${dataset.step} is scored.`,
    dataset.accSkipsBackground && "Acc leaves out the frames whose truth is background, also where they are marked.",
  );
  byId("video-signature").textContent = dataset.signature;
  drawRecipes(dataset, video, chosen);
}

const isPlainYaml = (text) => /^[A-Za-z][\w./-]*$/.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text);
const yamlText = (text) => (isPlainYaml(text) ? text : JSON.stringify(text));

// Python has quoted each shell word. A line breaks between flags, and not between a flag's two hyphens.
function drawCommand(id, words) {
  const flags = words.filter(Boolean).flatMap((word) => word.split(/ (?=--)/));
  byId(id).replaceChildren(...joinWithSpaces(flags.map((flag) => element("span", {}, flag))));
}

function drawEntry(id, name, keys) {
  const entry = Object.entries(keys).map(([key, value]) => `${key}: ${value}`).join(", ");
  byId(id).textContent = `figures:\n  ${name}: {${entry}}`;
}

function drawRecipes({ name: datasetName, plot, videos }, video, shownModels) {
  const { name, split, flag } = videos[video];
  // A figure takes the first split that holds the video, unless it is told another.
  const needsSplit = videos.findIndex((other) => other.name === name) < video;
  const words = [plot.start, needsSplit ? plot.onlySplit[split] : plot.splits, ...shownModels.map((model) => model.flag), flag];
  const keys = {
    kind: "timeline",
    datasets: `[${yamlText(datasetName)}]`,
    video: yamlText(name),
    ...(needsSplit ? { split: yamlText(split) } : {}),
    rows: `[${shownModels.map((model) => yamlText(model.name)).join(", ")}]`,
  };
  drawCommand("plot-command", [...words, "--format pdf"]);
  drawEntry("figures-entry", "qualitative", keys);
  drawCommand("film-command", [...words, `--video-file "${VIDEO_FILE}"`, "--format mp4"]);
  drawEntry("film-entry", "supplement", { ...keys, video_file: yamlText(VIDEO_FILE), format: "mp4" });
  byId("recipes").hidden = !shownModels.length;
  // With --split, a sweep could choose another epoch than it has here.
  const hasCommand = shownModels.every((model) => model.flag && !(needsSplit && model.isSweep));
  for (const id of ["plot-recipe", "film-command"]) byId(id).hidden = !hasCommand;
  byId("recipes-note").textContent = shownModels.some(({ seeds }) => seeds > 1) ? "Both show only a model's first seed." : "";
}
