// What an address asks for: the model, the one that it is compared with, and the number of the open video.
// A choice that names nothing here is told in `problems`, and is left out of `address`, from which links are made.
function viewOf(asked) {
  const address = { ...asked };
  const problems = [];
  const refuse = (choices, problem) => {
    for (const choice of choices) delete address[choice];
    problems.push(problem);
  };
  const model = chosenModel(address, refuse);
  if (address.model || model !== models[0]) address.model = model.key;
  const versus = chosenVersus(address, model, refuse);
  const video = chosenVideo(address, model, refuse);
  return { address, problems, dataset: model.dataset, model, versus, video, pair: versus ? [model, versus] : [model] };
}

const currentView = () => viewOf(readAddress());

function chosenModel({ model: key, video }, refuse) {
  const named = models.find((model) => model.key === key);
  if (named) return named;
  const dataset = datasets.find(({ name }) => key?.startsWith(`${name}/`))
    ?? datasets.find(({ videos }) => videos.some(({ name }) => name === video));
  const [first] = dataset?.models ?? models;
  if (key) refuse([], `This report has no model “${key}”, so ${first.fullTitle} is shown instead.`);
  return first;
}

function chosenVersus({ versus: name }, model, refuse) {
  if (!name) return undefined;
  const versus = modelNamed(model.dataset, name);
  if (versus && versus !== model) return versus;
  const reason = versus ? `${model.title} cannot be compared with itself` : `${model.dataset.title} has no model “${name}”`;
  refuse(["versus"], `${reason}, so no differences are shown.`);
  return undefined;
}

// One name may stand in several splits. Without a name, the model's first video is open.
function chosenVideo({ video: name, split }, model, refuse) {
  const { videos, title } = model.dataset;
  const all = [...videos.keys()];
  const preferred = (found) => found.find((video) => hasVideo(model, video)) ?? found[0];
  const named = all.filter((video) => !name || videos[video].name === name);
  const inSplit = named.filter((video) => !split || videos[video].split === split);
  const shown = preferred(inSplit) ?? preferred(named) ?? preferred(all);
  const instead = `so ${videos[shown].name} of split ${videos[shown].split} is shown instead.`;
  if (!named.length) {
    refuse(["video", "split"], `${title} has no scored video “${name}”, ${instead}`);
  } else if (!inSplit.length) {
    const isKnown = videos.some((video) => video.split === split);
    refuse(["split"], `${isKnown ? `${name} is not in split ${split} of ${title}` : `${title} has no scored split “${split}”`}, ${instead}`);
  }
  return shown;
}

// The changes to the address that choose a model. The second model stays if it can, and the two swap if it is chosen.
function modelChanges(view, model) {
  const versus = model === view.versus ? view.model : modelNamed(model.dataset, view.versus?.name);
  const changes = { model: model.key, versus: versus === model ? "" : (versus?.name ?? "") };
  return model.dataset === view.dataset ? changes : { ...changes, video: "", split: "" };
}
