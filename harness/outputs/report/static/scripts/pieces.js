// A timeline is a list of pieces: { start, end, label }. A prediction's pieces also have the `truth`, and a `kind`,
// which is the number of a kind of error or one of these.
const { correct: CORRECT, notScored: NOT_SCORED, forgiven: FORGIVEN } = settings.otherKinds;
const isWrong = ({ kind }) => kind in settings.kinds;
const isForgiven = ({ kind }) => kind === FORGIVEN;
const framesOf = (pieces) => pieces.reduce((sum, { start, end }) => sum + end - start, 0);
const pieceAt = (pieces, frame) => pieces.find(({ end }) => frame < end);

// From a flat list that holds, for each piece, its length and then these fields.
function unpacked(packed, fields) {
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

function predictedPieces(packed, truth) {
  const pieces = unpacked(packed, ["label", "kind"]);
  for (const piece of pieces) piece.truth = pieceAt(truth, piece.start)?.label;
  return joined(pieces, ["label", "kind", "truth"]);
}
