// The bars of a video. A track is what one bar shows: { title, pieces, scores, classes, fps, longest }.
const extentOn = ({ longest }, { start, end }) => `left: ${(100 * start) / longest}%; width: ${(100 * (end - start)) / longest}%`;

function segmentBox(track, segment) {
  const { name, colour, ink } = track.classes[segment.label];
  const share = (segment.end - segment.start) / track.longest;
  const style = `${extentOn(track, segment)}; background: ${colour}; color: ${ink}`;
  return element("span", { class: share > 0.005 ? "segment wide" : "segment", style }, share > 0.035 ? name : "");
}

function trackCaption({ title, pieces, scores }) {
  const figures = settings.metrics.flatMap((metric, column) =>
    (scores && metric.isHeadline ? `${metric.title}\u00a0${fixed(scores[column])}` : []));
  if (scores && settings.isRelaxed) {
    const scored = framesOf(pieces.filter(({ kind }) => kind !== NOT_SCORED));
    const share = (test) => `${fixed((100 * framesOf(pieces.filter(test))) / scored)}%`;
    figures.push(`wrong\u00a0${share(isWrong)}`, `forgiven\u00a0${share(isForgiven)}`);
  }
  const spans = spaced(figures.map((figure) => element("span", {}, figure)));
  return element("p", {}, [element("span", {}, title), element("span", { class: "figures" }, spans)]);
}

function trackElement(track) {
  const boxes = joined(track.pieces, ["label"]).map((segment) => segmentBox(track, segment));
  const bar = element("div", { class: "bar", tabindex: 0, role: "group", "aria-label": `Timeline of ${track.title}` }, boxes);
  const marks = track.pieces.flatMap((piece, index) => (isWrong(piece) || isForgiven(piece)
    ? element("i", { class: isWrong(piece) ? "wrong" : "forgiven", style: extentOn(track, piece), "data-piece": index }) : []));
  const node = element("div", { class: "track" }, [trackCaption(track), bar, element("div", { class: "marks" }, marks)]);
  trackOf.set(node, track);
  return node;
}

function timeAxis({ longest, fps }) {
  const span = longest / (fps ?? 1);
  const marks = ticks(0, span * 0.9, 6, fps ? 0.1 : 1).map((tick) =>
    element("span", { style: `left: ${(100 * tick) / span}%` }, fps ? `${tick} s` : whole(tick)));
  return element("div", { class: "axis" }, marks);
}

function seedTitle(model, seed, split) {
  const epoch = seed.epochs[split];
  const details = [seed.name === null ? [] : `seed ${seed.name}`, epoch === null ? [] : `epoch ${epoch}`].flat();
  return model.title + (details.length ? ` (${details.join(", ")})` : "");
}

// The truth, and then a bar for each seed of these models.
function drawTimelines({ classes, videos }, video, shownModels) {
  const { split, truth: packedTruth, fps } = videos[video];
  const truth = unpacked(packedTruth, ["label"]);
  const predictions = shownModels.flatMap((model) => model.results.seeds.map((seed) => ({
    title: seedTitle(model, seed, split),
    pieces: predictedPieces(seed.pieces[video], truth),
    scores: numbers(seed.scores[video]),
  })));
  const tracks = [{ title: "Truth", pieces: truth }, ...predictions];
  const longest = Math.max(...tracks.map(({ pieces }) => pieces.at(-1).end));
  const [first, ...others] = tracks.map((track) => trackElement({ ...track, classes, fps, longest }));
  byId("timelines").replaceChildren(element("div", { class: "pinned" }, [timeAxis({ longest, fps }), first]), ...others);
  byId("timelines").scrollTop = 0;
  const labels = new Set(tracks.flatMap(({ pieces }) => pieces.map((piece) => piece.label)));
  byId("legend").replaceChildren(...[...labels].map((label) => classes[label]).map(({ name, colour }) =>
    element("span", {}, [element("i", { style: `background: ${colour}` }), name])));
  byId("readout").textContent = "Point at a bar to see what was predicted there, and what it should be.";
}
