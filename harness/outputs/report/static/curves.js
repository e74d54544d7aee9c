const LINE_COLOURS = ["#2a62a0", "#c25e00", "#2e7d32", "#8e44ad", "#555555"];
const LINE_DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

function drawn(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// `column` is a metric's place, or -1 for the mean of the headline ones.
function curveChart({ model, title }, column) {
  const series = model.curves.map((curve) => curve.epochs
    .map((epoch, at) => ({ epoch, score: column < 0 ? curve.merits[at] : curve.scores[at][column] }))
    .filter(({ score }) => score !== null));
  const epochs = series.flat().map(({ epoch }) => epoch);
  const values = series.flat().map(({ score }) => score);
  if (!values.length) return element("figure", {}, [element("h3", {}, title), "This score is undefined here."]);
  const [first, last] = [Math.min(...epochs), Math.max(...epochs)];
  const [low, high] = [Math.min(...values) - 1, Math.max(...values) + 1];
  const x = (epoch) => 44 + (400 * (epoch - first)) / (last - first || 1);
  const y = (score) => 190 - (180 * (score - low)) / (high - low);
  const parts = [drawn("text", { x: 244, y: 224, "text-anchor": "middle" }, "Epoch")];
  for (const tick of ticks(low, high, 6, 0.5)) {
    parts.push(drawn("line", { x1: 38, x2: 450, y1: y(tick), y2: y(tick), stroke: "#d8dde2" }));
    parts.push(drawn("text", { x: 33, y: y(tick) + 4, "text-anchor": "end" }, tick));
  }
  for (const tick of ticks(first, last, 8, 1)) parts.push(drawn("text", { x: x(tick), y: 207, "text-anchor": "middle" }, tick));

  const captions = model.curves.map((curve, index) => {
    const pen = { fill: "none", stroke: LINE_COLOURS[index % LINE_COLOURS.length], "stroke-width": 1.8 };
    const line = { ...pen, "stroke-dasharray": LINE_DASHES[index % LINE_DASHES.length] };
    const points = series[index];
    parts.push(drawn("polyline", { ...line, points: points.map(({ epoch, score }) => [x(epoch), y(score)]).join(" ") }));
    for (const { epoch, score } of points.filter((point) => curve.chosen.includes(point.epoch))) {
      parts.push(drawn("circle", { ...pen, cx: x(epoch), cy: y(score), r: 4.5 }));
    }
    const sample = drawn("svg", { viewBox: "0 0 30 8", style: "width: 30px" }, drawn("path", { ...line, d: "M0 4H30" }));
    const seed = curve.seed === null ? "" : `seed ${curve.seed}: `;
    return element("p", { class: "note" }, [sample, ` ${seed}uses epoch ${curve.chosen.join(", ")}`]);
  });
  const chart = drawn("svg", { viewBox: "0 0 460 230", role: "img", "aria-label": `${title}, by epoch` }, parts);
  return element("figure", {}, [element("h3", {}, title), chart, element("figcaption", {}, captions)]);
}

if (byId("epochs")) {
  const select = byId("epoch-score");
  const { metrics } = settings;
  select.add(new Option(`Mean of the ${metrics.every((metric) => metric.isHeadline) ? "" : "headline "}scores`, -1));
  metrics.forEach((metric, column) => select.add(new Option(metric.title, column)));
  select.addEventListener("change", () => choose({ section: "epochs", curves: metrics[select.value]?.name }));
  addView(["curves"], ({ curves }) => {
    const column = metrics.findIndex((metric) => metric.name === curves);
    select.value = column;
    const sweeps = entries.filter(({ model }) => model.curves.length);
    byId("curves").replaceChildren(...sweeps.map((entry) => curveChart(entry, column)));
  });
}
