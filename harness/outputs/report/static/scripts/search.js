// Which videos the list holds: each is { model, video }, with the video's number in that model's dataset.
const searchable = (text) => text.normalize().trim().toLowerCase();

// The video's name in the name or path of its file, as in groundTruth/S1_Tea_C1.txt. Other text stays as it is.
const withoutFileParts = (text) => text.replace(/^(?:.*[\\/])?(.+)\.(?:[a-z][a-z0-9]*)?$/, "$1");

// The chosen model's videos. A search also finds those that it lacks, each under a model that has it.
function foundVideos({ address: { search = "" }, model: chosen }) {
  const wanted = searchable(search);
  // A slash follows a video's name in the names of its views.
  const ofFile = `${withoutFileParts(wanted)}/`;
  const fits = (name) => name.includes(wanted) || `${name}/`.includes(ofFile);
  const searched = wanted ? [...new Set([chosen.dataset, ...datasets])] : [chosen.dataset];
  return searched.flatMap((dataset) => {
    const namesake = modelNamed(dataset, chosen.name);
    const candidates = wanted ? [namesake ?? [], dataset.models].flat() : [chosen];
    return dataset.videos.flatMap(({ name }, video) => {
      const model = (!wanted || fits(searchable(name))) && candidates.find((each) => hasVideo(each, video));
      return model ? [{ model, video }] : [];
    });
  });
}

// The only match, or the only one whose whole name was typed.
function onlyMatch(view) {
  const found = foundVideos(view);
  const wanted = searchable(view.address.search ?? "");
  const named = (name) => found.filter(({ model, video }) => searchable(model.dataset.videos[video].name) === name);
  return [found, named(wanted), named(withoutFileParts(wanted))].find((matches) => matches.length === 1)?.[0];
}

byId("video-search").addEventListener("input", ({ target }) => {
  const { place, search } = readAddress();
  const isTypingOn = place === "videos" && search && target.value;
  (isTypingOn ? amendChoice : choose)(target, { search: target.value, page: "" });
});
byId("video-search").addEventListener("keydown", ({ key, isComposing, target }) => {
  const view = currentView();
  const match = key === "Enter" && !isComposing && onlyMatch(view);
  if (match) goTo(target, openingChanges(view, match));
});
