// The `plot` command and the `figures` entry that draw the open video for a paper. Python has quoted each shell word.
const isPlainYaml = (text) => /^[A-Za-z][\w./-]*$/.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text);
const yamlText = (text) => (isPlainYaml(text) ? text : JSON.stringify(text));

function drawRecipes(dataset, video, shownModels) {
  const { plot, videos } = dataset;
  const { name, split, flag } = videos[video];
  // A figure takes the first split that holds the video, unless it is told another.
  const needsSplit = videos.findIndex((other) => other.name === name) < video;
  const words = [plot.start, needsSplit ? plot.onlySplit[split] : plot.splits, ...shownModels.map((model) => model.flag), flag, "--format pdf"];
  const keys = {
    kind: "timeline",
    datasets: `[${yamlText(dataset.name)}]`,
    video: yamlText(name),
    ...(needsSplit ? { split: yamlText(split) } : {}),
    rows: `[${shownModels.map((model) => yamlText(model.name)).join(", ")}]`,
  };
  const entry = Object.entries(keys).map(([key, value]) => `${key}: ${value}`).join(", ");
  byId("recipes").hidden = !shownModels.length;
  // With --split, a sweep could choose another epoch than it has here.
  byId("plot-recipe").hidden = shownModels.some((model) => !model.flag || (needsSplit && model.isSweep));
  // A line breaks between flags, and not between a flag's two hyphens.
  const flags = words.filter(Boolean).flatMap((word) => word.split(/ (?=--)/));
  byId("plot-command").replaceChildren(...spaced(flags.map((own) => element("span", {}, own))));
  byId("figures-entry").textContent = `figures:\n  qualitative: {${entry}}`;
  byId("recipes-note").textContent = sentences(shownModels.some(({ seeds }) => seeds > 1) && "The figure has only the first seed of a model.");
}
