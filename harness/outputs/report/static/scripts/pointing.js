// Pointing at a piece of a bar, with the mouse or the keys. The readout below the bars describes it.
const trackOf = new WeakMap(); // by its element

function description({ title, pieces, classes, fps }, piece) {
  const seconds = (frame) => (frame / fps).toFixed(1);
  const extent = ({ start, end }) =>
    `frames ${whole(start)} to ${whole(end - 1)}${fps ? ` (${seconds(start)} to ${seconds(end)} s)` : ""}`;
  const size = counted(piece.end - piece.start, "frame");
  const parts = [`${title}: ${classes[piece.label].name}, ${extent(piece)}.`];
  if (piece.kind === CORRECT) parts.push(`${size} correct.`);
  if (piece.kind === NOT_SCORED) parts.push(`${size} not scored.`);
  if (isForgiven(piece)) parts.push(`${size} forgiven by the protocol. The truth is ${classes[piece.truth].name}.`);
  if (isWrong(piece)) {
    const [kind, meaning] = settings.kinds[piece.kind];
    parts.push(`${size} wrong: ${kind} (${meaning}).`, element("strong", {}, `It should be ${classes[piece.truth].name}.`));
  }
  const segment = pieceAt(joined(pieces, ["label"]), piece.start);
  if (piece.start > segment.start || piece.end < segment.end) parts.push(`The whole segment: ${extent(segment)}.`);
  return spaced(parts);
}

function pointAt(node, piece, frame = piece.start) {
  const track = trackOf.get(node);
  document.querySelector(".pointed")?.remove();
  node.querySelector(".bar").append(element("span", { class: "pointed", style: extentOn(track, piece), "data-frame": frame }));
  byId("readout").replaceChildren(...description(track, piece));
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
  if (!target.matches(":focus-visible")) return;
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

// From the video's heading or from the truth, it goes into the first model's bar.
function goToWrongPiece(target, key) {
  const node = target.closest("#timelines > .track") ?? document.querySelector("#timelines > .track");
  const wrong = trackOf.get(node).pieces.filter(isWrong);
  const frame = pointedFrame();
  const onEntering = !node.querySelector(".pointed") && wrong.find(({ start, end }) => start <= frame && frame < end);
  const piece = onEntering || MOVES_TO_WRONG[key](wrong, frame);
  node.querySelector(".bar").focus();
  pointAtFrame(node, piece?.start ?? frame);
  if (!piece) byId("readout").prepend(element("strong", {}, `No wrong stretch comes ${key === "n" ? "after" : "before"} this.`), " ");
}

function followKey(event) {
  const { key, target } = event;
  const node = target.closest(".track");
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (key.toLowerCase() in MOVES_TO_WRONG) {
    event.preventDefault();
    goToWrongPiece(target, key.toLowerCase());
  } else if (node && key in MOVES) {
    event.preventDefault();
    const piece = MOVES[key](trackOf.get(node).pieces, pointedFrame());
    if (piece) pointAt(node, piece);
  }
}

byId("timelines").addEventListener("pointermove", followPointer);
byId("timelines").addEventListener("pointerdown", followPointer);
byId("timelines").addEventListener("focusin", followFocus);
byId("open-video").addEventListener("keydown", followKey);
