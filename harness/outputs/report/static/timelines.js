const CORRECT = -1;
const NOT_SCORED = settings.kinds.length;
const isWrong = ({ kind }) => kind >= 0 && kind < NOT_SCORED;

// From a flat list that holds, for each stretch, its length and then these fields.
function stretches(packed, fields) {
  const flat = JSON.parse(packed);
  const all = [];
  for (let at = 0, start = 0; at < flat.length; start += flat[at], at += 1 + fields.length) {
    const values = Object.fromEntries(fields.map((field, offset) => [field, flat[at + 1 + offset]]));
    all.push({ start, end: start + flat[at], ...values });
  }
  return all;
}

// With neighbours that agree in these fields made one.
function joined(pieces, fields) {
  const all = [];
  for (const piece of pieces) {
    if (all.length && fields.every((field) => all.at(-1)[field] === piece[field])) all.at(-1).end = piece.end;
    else all.push({ ...piece });
  }
  return all;
}

const stretchAt = (all, frame) => all.find(({ end }) => frame < end);

function predictedPieces(packed, truth) {
  const pieces = stretches(packed, ["label", "kind"]);
  for (const piece of pieces) piece.truth = stretchAt(truth, piece.start)?.label;
  return joined(pieces, ["label", "kind", "truth"]);
}

function describe(dataset, title, piece, segment) {
  const name = (label) => dataset.classes[label].name;
  const seconds = (frame) => (frame / dataset.fps).toFixed(1);
  const extent = ({ start, end }) =>
    `frames ${whole(start)} to ${whole(end - 1)}${dataset.fps ? ` (${seconds(start)} to ${seconds(end)} s)` : ""}`;
  const size = counted(piece.end - piece.start, "frame");
  const sentences = [`${title}: ${name(piece.label)}, ${extent(piece)}.`];
  if (piece.kind === CORRECT) sentences.push(`${size} correct.`);
  if (piece.kind === NOT_SCORED) sentences.push(`${size} not scored.`);
  if (isWrong(piece)) {
    const [kind, meaning] = settings.kinds[piece.kind];
    sentences.push(`${size} ${kind} (${meaning}).`, element("strong", {}, `It should be ${name(piece.truth)}.`));
  }
  if (piece.start > segment.start || piece.end < segment.end) sentences.push(`The whole segment: ${extent(segment)}.`);
  return sentences.flatMap((sentence, at) => (at ? [" ", sentence] : [sentence]));
}

function track(dataset, { title, pieces, scores }, longest) {
  const place = ({ start, end }) => `left: ${(100 * start) / longest}%; width: ${(100 * (end - start)) / longest}%`;
  const segments = joined(pieces, ["label"]);
  const boxes = segments.map((segment) => {
    const { name, colour, ink } = dataset.classes[segment.label];
    const share = (segment.end - segment.start) / longest;
    const style = `${place(segment)}; background: ${colour}; color: ${ink}`;
    return element("span", { class: share > 0.005 ? "segment wide" : "segment", style }, share > 0.035 ? name : "");
  });
  const bar = element("div", { class: "bar", tabindex: 0, role: "group", "aria-label": `Timeline of ${title}` }, boxes);

  let current = 0;
  const point = (index) => {
    current = Math.max(0, Math.min(pieces.length - 1, index));
    const piece = pieces[current];
    document.querySelector(".pointed")?.remove();
    bar.append(element("span", { class: "pointed", style: place(piece) }));
    byId("readout").replaceChildren(...describe(dataset, title, piece, stretchAt(segments, piece.start)));
  };
  const follow = (event) => {
    const { left, width } = bar.getBoundingClientRect();
    const frame = (longest * (event.clientX - left)) / width;
    point(pieces.findLastIndex(({ start }) => start <= frame));
  };
  bar.addEventListener("pointermove", follow);
  bar.addEventListener("pointerdown", follow);
  bar.addEventListener("focus", () => {
    point(current);
    if (bar.matches(":focus-visible")) {
      byId("open-video").scrollIntoView({ block: "nearest" });
      if (scores) bar.parentNode.scrollIntoView({ block: "nearest" });
    }
  });
  bar.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: pieces.length }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    point(target);
  });
  const wrong = pieces.flatMap((piece, index) => {
    if (!isWrong(piece)) return [];
    const line = element("i", { style: place(piece) });
    line.addEventListener("pointerenter", () => point(index));
    return [line];
  });

  const figures = settings.metrics.flatMap((metric, column) =>
    (scores && metric.isHeadline ? [element("span", {}, `${metric.title}\u00a0${fixed(scores[column])}`), " "] : []));
  const caption = element("p", {}, [element("span", {}, title), element("span", { class: "figures" }, figures)]);
  return element("div", { class: "track" }, [caption, bar, element("div", { class: "wrong" }, wrong)]);
}

// The truth, then a bar for each seed of each model that has the video. The chosen model comes first.
function showTimelines(chosen, index) {
  const { dataset } = chosen;
  const truth = stretches(dataset.videos[index].truth, ["label"]);
  const seeds = [...new Set([chosen, ...dataset.entries])].flatMap(({ model }) => model.seeds);
  const tracks = [{ title: "Truth", pieces: truth }, ...seeds.filter((seed) => seed.pieces[index]).map((seed) =>
    ({ title: seed.title, pieces: predictedPieces(seed.pieces[index], truth), scores: seed.scores[index] }))];
  const longest = Math.max(...tracks.map(({ pieces }) => pieces.at(-1).end));
  const span = longest / (dataset.fps ?? 1);
  const marks = ticks(0, span * 0.9, 6, dataset.fps ? 0.1 : 1).map((tick) =>
    element("span", { style: `left: ${(100 * tick) / span}%` }, dataset.fps ? `${tick} s` : whole(tick)));
  const [first, ...others] = tracks.map((each) => track(dataset, each, longest));
  byId("timelines").replaceChildren(element("div", { class: "pinned" }, [element("div", { class: "axis" }, marks), first]), ...others);
  byId("timelines").scrollTop = 0;
  const labels = new Set(tracks.flatMap(({ pieces }) => pieces.map((piece) => piece.label)));
  byId("legend").replaceChildren(...[...labels].map((label) => dataset.classes[label]).map(({ name, colour }) =>
    element("span", {}, [element("i", { style: `background: ${colour}` }), name])));
  byId("readout").textContent = "Point at a bar to see what was predicted there, and what it should be.";
}
