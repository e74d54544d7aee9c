// The bars of the open video, and pointing at them.
import { byId, element, joinWithSpaces } from "./elements.js";
import { counted, fixed, nullsAsNaN, settings, ticks, wholeNumber } from "./data.js";

// A timeline is a list of pieces: { start, end, label }. A prediction's pieces also have the `truth`, and a `kind`,
// which is the number of a kind of error or one of these.
const { correct: CORRECT, notScored: NOT_SCORED, forgiven: FORGIVEN } = settings.otherKinds;
const isWrong = ({ kind }) => kind in settings.kinds;
const isForgiven = ({ kind }) => kind === FORGIVEN;
const framesOf = (pieces) => pieces.reduce((sum, { start, end }) => sum + end - start, 0);
const pieceAt = (pieces, frame) => pieces.find(({ end }) => frame < end);

// From a flat list that holds, for each piece, its length and then these fields.
function unpackPieces(packed, fields) {
  const flat = JSON.parse(packed);
  const all = [];
  for (let at = 0, start = 0; at < flat.length; start += flat[at], at += 1 + fields.length) {
    const values = Object.fromEntries(fields.map((field, offset) => [field, flat[at + 1 + offset]]));
    all.push({ start, end: start + flat[at], ...values });
  }
  return all;
}

// With neighbours that agree in these fields made one.
function joinNeighbours(pieces, fields) {
  const all = [];
  for (const piece of pieces) {
    if (all.length && fields.every((field) => all.at(-1)[field] === piece[field])) all.at(-1).end = piece.end;
    else all.push({ ...piece });
  }
  return all;
}

function predictedPieces(packed, truth) {
  const pieces = unpackPieces(packed, ["label", "kind"]);
  for (const piece of pieces) piece.truth = pieceAt(truth, piece.start)?.label;
  return joinNeighbours(pieces, ["label", "kind", "truth"]);
}

// Pointing at a piece of a bar, with the mouse or the keys. The readout below the bars describes it.
const trackOf = new WeakMap(); // by its element

function describePiece({ title, pieces, classes, fps }, piece) {
  const seconds = (frame) => (frame / fps).toFixed(1);
  const extent = ({ start, end }) =>
    `frames ${wholeNumber(start)} to ${wholeNumber(end - 1)}${fps ? ` (${seconds(start)} to ${seconds(end)} s)` : ""}`;
  const size = counted(piece.end - piece.start, "frame");
  const parts = [`${title}: ${classes[piece.label].name}, ${extent(piece)}.`];
  if (piece.kind === CORRECT) parts.push(`${size} correct.`);
  if (piece.kind === NOT_SCORED) parts.push(`${size} not scored.`);
  if (isForgiven(piece)) parts.push(`${size} forgiven by the protocol. The truth is ${classes[piece.truth].name}.`);
  if (isWrong(piece)) {
    const [kind, meaning] = settings.kinds[piece.kind];
    parts.push(`${size} wrong: ${kind} (${meaning}).`, element("strong", {}, `It should be ${classes[piece.truth].name}.`));
  }
  const segment = pieceAt(joinNeighbours(pieces, ["label"]), piece.start);
  if (piece.start > segment.start || piece.end < segment.end) parts.push(`The whole segment: ${extent(segment)}.`);
  return joinWithSpaces(parts);
}

function pointAt(node, piece, frame = piece.start) {
  const track = trackOf.get(node);
  document.querySelector(".pointed")?.remove();
  node.querySelector(".bar").append(element("span", { class: "pointed", style: positionStyle(track, piece), "data-frame": frame }));
  byId("readout").replaceChildren(...describePiece(track, piece));
}

const pointedFrame = () => Number(document.querySelector(".pointed")?.dataset.frame ?? -1);
const nearestPiece = (pieces, frame) => pieceAt(pieces, frame) ?? pieces.at(-1);

function pointAtFrame(node, frame) {
  const piece = nearestPiece(trackOf.get(node).pieces, frame);
  pointAt(node, piece, Math.min(Math.max(frame, piece.start), piece.end - 1));
}

function followPointer({ target, clientX }) {
  const node = target.closest(".bar, [data-piece]")?.closest(".track");
  if (!node) return;
  const { pieces, longest } = trackOf.get(node);
  const { left, width } = node.getBoundingClientRect();
  pointAt(node, pieces[target.dataset.piece] ?? nearestPiece(pieces, (longest * (clientX - left)) / width));
}

// The same frame stays pointed at from bar to bar.
function followFocus({ target }) {
  const node = target.closest(".track");
  if (!node) return;
  pointAtFrame(node, pointedFrame());
  if (target.matches(":focus-visible")) scrollToTrack(node);
}

function scrollToTrack(node) {
  byId("open-video").scrollIntoView({ block: "nearest" });
  if (!node.closest(".pinned")) node.scrollIntoView({ block: "nearest" });
}

// For each key, the piece to which it goes from a frame.
const MOVES = {
  ArrowRight: (pieces, frame) => pieces.find(({ start }) => start > frame),
  ArrowLeft: (pieces, frame) => pieces.findLast(({ end }) => end <= frame),
  Home: (pieces) => pieces[0],
  End: (pieces) => pieces.at(-1),
};
const MOVES_TO_WRONG = { n: MOVES.ArrowRight, p: MOVES.ArrowLeft };

// Unless a model's bar has the focus, it goes into the first model's.
function goToWrongPiece(target, key) {
  const node = target.closest("#timelines > .track") ?? document.querySelector("#timelines > .track");
  const wrong = trackOf.get(node).pieces.filter(isWrong);
  const frame = pointedFrame();
  const onEntering = !node.querySelector(".pointed") && wrong.find(({ start, end }) => start <= frame && frame < end);
  const piece = onEntering || MOVES_TO_WRONG[key](wrong, frame);
  node.querySelector(".bar").focus({ preventScroll: true });
  scrollToTrack(node);
  pointAtFrame(node, piece?.start ?? frame);
  if (!piece) byId("readout").prepend(element("strong", {}, `No wrong stretch comes ${key === "n" ? "after" : "before"} this.`), " ");
}

function followKey(event) {
  const { key, target } = event;
  const node = target.closest(".track");
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input, select")) return;
  if (key.toLowerCase() in MOVES_TO_WRONG) {
    event.preventDefault();
    goToWrongPiece(target, key.toLowerCase());
  } else if (node && key in MOVES) {
    event.preventDefault();
    const piece = MOVES[key](trackOf.get(node).pieces, pointedFrame());
    if (piece) pointAt(node, piece);
    scrollToTrack(node);
  }
}

byId("timelines").addEventListener("pointermove", followPointer);
byId("timelines").addEventListener("pointerdown", followPointer);
byId("timelines").addEventListener("focusin", followFocus);
document.addEventListener("keydown", followKey);

// A track is what one bar shows: { title, pieces, scores, classes, fps, longest }.
const positionStyle = ({ longest }, { start, end }) => `left: ${(100 * start) / longest}%; width: ${(100 * (end - start)) / longest}%`;

function segmentBox(track, segment) {
  const { name, colour, ink } = track.classes[segment.label];
  const share = (segment.end - segment.start) / track.longest;
  const style = `${positionStyle(track, segment)}; background: ${colour}; color: ${ink}`;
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
  const spans = joinWithSpaces(figures.map((figure) => element("span", {}, figure)));
  return element("p", {}, [element("span", {}, title), element("span", { class: "figures" }, spans)]);
}

function trackElement(track) {
  const boxes = joinNeighbours(track.pieces, ["label"]).map((segment) => segmentBox(track, segment));
  const bar = element("div", { class: "bar", tabindex: 0, role: "group", "aria-label": `Timeline of ${track.title}` }, boxes);
  const marks = track.pieces.flatMap((piece, index) => (isWrong(piece) || isForgiven(piece)
    ? element("i", { class: isWrong(piece) ? "wrong" : "forgiven", style: positionStyle(track, piece), "data-piece": index }) : []));
  const node = element("div", { class: "track" }, [trackCaption(track), bar, element("div", { class: "marks" }, marks)]);
  trackOf.set(node, track);
  return node;
}

function timeAxis({ longest, fps }) {
  const span = longest / (fps ?? 1);
  const marks = ticks(0, span * 0.9, 6, fps ? 0.1 : 1).map((tick) =>
    element("span", { style: `left: ${(100 * tick) / span}%` }, fps ? `${tick} s` : wholeNumber(tick)));
  return element("div", { class: "axis" }, marks);
}

function seedTitle(model, seed, split) {
  const epoch = seed.epochs[split];
  const details = [seed.name === null ? [] : `seed ${seed.name}`, epoch === null ? [] : `epoch ${epoch}`].flat();
  return model.title + (details.length ? ` (${details.join(", ")})` : "");
}

// The truth, and then a bar for each seed of these models.
export function drawTimelines({ classes, videos }, video, shownModels) {
  const { split, truth: packedTruth, fps } = videos[video];
  const truth = unpackPieces(packedTruth, ["label"]);
  const predictions = shownModels.flatMap((model) => model.results.seeds.map((seed) => ({
    title: seedTitle(model, seed, split),
    pieces: predictedPieces(seed.pieces[video], truth),
    scores: nullsAsNaN(seed.scores[video]),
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
