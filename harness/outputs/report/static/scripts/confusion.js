// One model's confusion matrix, under a heading that names the model.
const MOST_SPACIOUS = 24; // columns; a larger matrix is set densely

function confusionCell(truth, predicted, frames, size) {
  if (!frames) return element("td");
  const share = frames / size;
  const depth = Math.sqrt(share);
  return element("td", {
    title: `${truth === predicted ? `${truth}, predicted correctly` : `${truth} taken for ${predicted}`}: ${counted(frames, "frame")}`,
    style: `background: rgba(24, 78, 140, ${depth.toFixed(2)}); color: ${depth > 0.68 ? "#fff" : "#000"}`,
  }, share < 0.005 ? "·" : whole(100 * share));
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
    matrix.classes.length < classes.length && `Only the ${matrix.classes.length} largest of ${whole(classes.length)} classes are shown.`,
    seedsNote({ pair: [model] }),
  );
  const label = `Confusion matrix of ${model.title}`;
  return element("figure", {}, [
    element("h3", {}, ["Confusion ", element("small", {}, titleWithSplits(model))]),
    element("div", { class: "matrix", tabindex: 0, role: "region", "aria-label": label }, confusionMatrix(matrix)),
    element("figcaption", { class: "note" }, note),
  ]);
}
