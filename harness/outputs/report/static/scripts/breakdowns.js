// The tables that break a model's scores down: by group of classes, by class, and by the length of a segment.
// Python gives each a list of parts, with { name, counts, scores }, and the columns for those in settings.columns.
const haveSameVideos = ({ model, versus }) => model.videoSet === versus.videoSet;

function coveredSplits({ splits, dataset }) {
  if (splits.length < dataset.splits) return `only ${splitsInProse(splits)} (${splits.length} of ${dataset.splits})`;
  return splits.length > 1 ? `all ${splits.length} splits` : splitsInProse(splits);
}

const titleWithSplits = (model) => `${model.title} on ${model.dataset.title}, ${coveredSplits(model)}`;
const pairTitle = ({ model, versus }) => titleWithSplits(model) + (versus ? `, compared with ${versus.listedTitle}` : "");

function comparisonNote(view) {
  const { model, versus } = view;
  if (!versus) return "";
  if (haveSameVideos(view)) return differenceNote(model.title, versus.title);
  return `${model.title} and ${versus.title} were scored on different videos, so their scores are shown, and no difference.`;
}

function seedsNote({ pair }) {
  const counts = pair.filter(({ seeds }) => seeds > 1).map(({ title, seeds }) => `the ${seeds} seeds of ${title}`);
  return counts.length ? `This takes ${inProse(counts)} together.` : "";
}

function breakdownCell(view, ours, theirs) {
  if (!view.versus) return scoreCell(ours);
  if (haveSameVideos(view)) return differenceCell(ours, theirs);
  return { value: ours, content: [fixed(ours), element("small", { class: "both" }, `vs ${fixed(theirs)}`)] };
}

// Fills the place that has this id. `nameCell` makes a part's first cell.
// `before` and `after` add columns around the numbers, each with a function `cell`.
function drawBreakdown(view, id, partsName, { nameCell = ({ name }) => textCell(name), before = [], after = [] } = {}) {
  const place = byId(id);
  const parts = view.model.results[partsName];
  const [nameColumn, ...numberColumns] = settings.columns[partsName];
  const theirs = new Map(view.versus?.results[partsName].map((part) => [part.name, numbers(part.scores)]));
  const rows = parts.map((part, index) => [
    nameCell(part, index),
    ...before.map(({ cell }) => cell(part)),
    ...part.counts.map(countCell),
    ...numbers(part.scores).map((score, column) => breakdownCell(view, score, theirs.get(part.name)?.[column] ?? NaN)),
    ...after.map(({ cell }) => cell(part)),
  ]);
  place.querySelector("h3 small").textContent = pairTitle(view);
  place.querySelector(".fitted").replaceChildren(sortableTable([nameColumn, ...before, ...numberColumns, ...after], rows));
  place.querySelector(".how").textContent = sentences(comparisonNote(view), seedsNote(view));
}
