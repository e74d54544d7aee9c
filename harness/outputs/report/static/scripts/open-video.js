// The open video: the chosen models first, and then the others.
const MOST_OTHERS = 20; // further models, until the address asks for all

function drawOpenVideo(view) {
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
  byId("more-bars").textContent = address.bars === "all" ? "Show fewer models" : `Show all ${whole(chosen.length + others.length)} models`;
  setChanges(byId("more-bars"), { bars: address.bars === "all" ? "" : "all", place: "open-video" });
  byId("unscored-frames").textContent = sentences(
    dataset.step > 1 && `The bars show every frame, but only one frame in ${dataset.step} is scored.`,
    dataset.accSkipsBackground && "Acc leaves out the frames whose truth is background, also where they are marked.",
  );
  byId("video-signature").textContent = dataset.signature;
  drawRecipes(dataset, video, chosen);
}
