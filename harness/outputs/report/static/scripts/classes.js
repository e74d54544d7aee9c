// The sections Classes and Lengths.
import { byId, element } from "./elements.js";
import { counted, fixed, inProse, nullsAsNaN, sentences, settings, splitsInProse, wholeNumber } from "./data.js";
import { countCell, differenceCell, differenceNote, scoreCell, sortableTable, textCell } from "./tables.js";

// The tables that break a model's scores down: by group of classes, by class, and by the length of a segment.
// Python gives each a list of parts, with { name, counts, scores }, and the columns for those in settings.columns.
const haveSameVideos = ({ model, versus }) => model.videoSet === versus.videoSet;

function coveredSplits({ splits, dataset }) {
  if (splits.length < dataset.splits) return `only ${splitsInProse(splits)} (${splits.length} of ${dataset.splits})`;
  return splits.length > 1 ? `all ${splits.length} splits` : splitsInProse(splits);
}

const titleWithSplits = (model) => `${model.title} on ${model.dataset.title}, ${coveredSplits(model)}`;
export const pairTitle = ({ model, versus }) => titleWithSplits(model) + (versus ? `, compared with ${versus.title}` : "");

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
  const theirs = new Map(view.versus?.results[partsName].map((part) => [part.name, nullsAsNaN(part.scores)]));
  const rows = parts.map((part, index) => [
    nameCell(part, index),
    ...before.map(({ cell }) => cell(part)),
    ...part.counts.map(countCell),
    ...nullsAsNaN(part.scores).map((score, column) => breakdownCell(view, score, theirs.get(part.name)?.[column] ?? NaN)),
    ...after.map(({ cell }) => cell(part)),
  ]);
  place.querySelector("h3 small").textContent = pairTitle(view);
  place.querySelector(".fitted").replaceChildren(sortableTable([nameColumn, ...before, ...numberColumns, ...after], rows));
  place.querySelector(".how").textContent = sentences(comparisonNote(view), seedsNote(view));
}

// One model's confusion matrix, under a heading that names the model.
const MOST_SPACIOUS = 24; // columns; a larger matrix is set densely

function confusionCell(truth, predicted, frames, size) {
  if (!frames) return element("td");
  const share = frames / size;
  const depth = Math.sqrt(share);
  return element("td", {
    title: `${truth === predicted ? `${truth}, predicted correctly` : `${truth} taken for ${predicted}`}: ${counted(frames, "frame")}`,
    style: `background: rgba(24, 78, 140, ${depth.toFixed(2)}); color: ${depth > 0.68 ? "#fff" : "#000"}`,
  }, share < 0.005 ? "·" : wholeNumber(100 * share));
}

function confusionMatrix({ classes, sizes, cells }) {
  const frames = new Map(cells.map(([row, column, count]) => [`${row} ${column}`, count]));
  const rows = classes.flatMap((truth, row) => (sizes[row] ? element("tr", {}, [
    element("th", { scope: "row", title: truth }, truth),
    ...classes.map((predicted, column) => confusionCell(truth, predicted, frames.get(`${row} ${column}`), sizes[row])),
  ]) : []));
  const headings = classes.map((name) => element("th", { scope: "col" }, element("span", {}, name)));
  const head = element("thead", {}, element("tr", {}, [element("th"), ...headings]));
  return element("table", { class: classes.length > MOST_SPACIOUS ? "dense" : "" }, [head, element("tbody", {}, rows)]);
}

function confusionFigure(model) {
  const { matrix, classes } = model.results;
  const note = sentences(
    matrix.classes.length < classes.length && `Only the ${matrix.classes.length} largest of ${wholeNumber(classes.length)} classes are shown.`,
    seedsNote({ pair: [model] }),
  );
  const label = `Confusion matrix of ${model.title}`;
  return element("figure", {}, [
    element("h3", {}, ["Confusion ", element("small", {}, titleWithSplits(model))]),
    element("div", { class: "matrix", tabindex: 0, role: "region", "aria-label": label }, confusionMatrix(matrix)),
    element("figcaption", { class: "note" }, note),
  ]);
}

// A mix-up is [true class, predicted class, frames, percent of the true class's frames].
function mostConfused(model) {
  const perSeed = model.seeds > 1 ? " a seed" : "";
  const [first, amongActions] = model.results.mostConfused.map(([truth, predicted, frames, share]) =>
    `“${truth}” taken for “${predicted}”: ${counted(frames, "frame")}${perSeed}, or ${fixed(share)}% of “${truth}”.`);
  if (!first) return `${model.title} takes no class for another.`;
  return sentences(`The pair that ${model.title} confuses most is ${first}`, amongActions && `Between two actions, it is ${amongActions}`);
}

function takenForColumn({ model, versus }) {
  const cell = ({ takenFor }) => {
    const [, other, , share] = takenFor ?? [];
    return { value: share ?? NaN, content: takenFor ? `${other} (${fixed(share)}%)` : "" };
  };
  const title = versus ? `${model.title} most takes it for` : "Most taken for";
  return { key: "taken_for", title, isText: true, sortsByNumber: true, cell };
}

function groupsColumn({ groups }) {
  const cell = ({ name }) => textCell(groups.filter(({ classes }) => classes.includes(name)).map((group) => group.name).join(", "));
  return { key: "groups", title: "Groups", isText: true, cell };
}

export function drawClasses(view) {
  const { dataset, pair } = view;
  const hasGroups = dataset.groups.length > 0;
  byId("most-confused").replaceChildren(...pair.map((model) => element("p", { class: "finding" }, mostConfused(model))));
  byId("confusion").replaceChildren(...pair.map(confusionFigure));
  byId("groups").hidden = !hasGroups;
  drawBreakdown(view, "groups", "groups");
  drawBreakdown(view, "by-class", "classes", { before: hasGroups ? [groupsColumn(dataset)] : [], after: [takenForColumn(view)] });
  byId("class-signature").textContent = dataset.signature;
}

export function drawLengths(view) {
  drawBreakdown(view, "lengths", "lengths", { nameCell: ({ name }, index) => ({ value: index, content: name }) });
  const { dropped } = view.dataset;
  byId("lengths-dropped").textContent = dropped.length
    ? `As in F1, the classes that the protocol drops are left out: ${inProse(dropped)}.` : "";
}
