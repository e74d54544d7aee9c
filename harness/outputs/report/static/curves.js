const LINE_COLOURS = ["#2a62a0", "#c25e00", "#2e7d32", "#8e44ad", "#555555"];
const LINE_DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

function drawn(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// About `count` round numbers from low to high, at least `finest` apart.
function ticks(low, high, count, finest) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) values.push(+(index * step).toPrecision(12));
  return values;
}

function curveChart(dataset, model, column) {
  const value = (scores) => (column < 0 ? scores.reduce((sum, score) => sum + score) / scores.length : scores[column]);
  const epochs = model.curves.flatMap((curve) => curve.epochs);
  const values = model.curves.flatMap((curve) => curve.scores.map(value));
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
    const points = curve.epochs.map((epoch, at) => [x(epoch), y(value(curve.scores[at]))]);
    parts.push(drawn("polyline", { ...line, points: points.join(" ") }));
    for (const epoch of curve.chosen) {
      const [cx, cy] = points[curve.epochs.indexOf(epoch)];
      parts.push(drawn("circle", { ...pen, cx, cy, r: 4.5 }));
    }
    const sample = drawn("svg", { viewBox: "0 0 30 8", style: "width: 30px" }, drawn("path", { ...line, d: "M0 4H30" }));
    const seed = curve.seed === null ? "" : `seed ${curve.seed}: `;
    return element("p", { class: "note" }, [sample, ` ${seed}uses epoch ${curve.chosen.join(", ")}`]);
  });
  const title = `${model.title} on ${dataset.title}`;
  const chart = drawn("svg", { viewBox: "0 0 460 230", role: "img", "aria-label": `${title}, by epoch` }, parts);
  return element("figure", {}, [element("h3", {}, title), chart, element("figcaption", {}, captions)]);
}

if (byId("epochs")) {
  const select = byId("epoch-score");
  ["Mean of the scores", ...data.scores].forEach((title, index) => select.add(new Option(title, index - 1)));
  const sweeps = entries.filter(({ model }) => model.curves.length);
  const draw = () => byId("curves").replaceChildren(
    ...sweeps.map(({ dataset, model }) => curveChart(dataset, model, Number(select.value))));
  select.addEventListener("change", draw);
  draw();
}
