const MOST_IN_MATRIX = 80;

function confusionMatrix(dataset, model) {
  const all = model.classes;
  const largest = new Set([...all].sort((a, b) => b.values[0] - a.values[0]).slice(0, MOST_IN_MATRIX));
  const shown = all.filter((each) => largest.has(each));
  const frames = new Map(model.confusion.map(([truth, predicted, count]) => [`${truth} ${predicted}`, count]));
  const name = (each) => dataset.classes[each.label].name;
  const rows = shown.filter((truth) => truth.values[0] > 0).map((truth) => {
    const cells = shown.map((predicted) => {
      const count = frames.get(`${truth.label} ${predicted.label}`);
      if (!count) return element("td");
      const share = count / truth.values[0];
      const depth = Math.sqrt(share);
      return element("td", {
        title: `${name(truth)} taken for ${name(predicted)}: ${whole(count)} frames`,
        style: `background: rgba(24, 78, 140, ${depth.toFixed(2)}); color: ${depth > 0.68 ? "#fff" : "#000"}`,
      }, share < 0.005 ? "·" : whole(100 * share));
    });
    return element("tr", {}, [element("th", { scope: "row" }, name(truth)), ...cells]);
  });
  const columns = shown.map((each) => element("th", { scope: "col" }, element("span", {}, name(each))));
  const head = element("thead", {}, element("tr", {}, [element("th"), ...columns]));
  const table = element("table", { class: shown.length > 24 ? "dense" : "" }, [head, element("tbody", {}, rows)]);
  const cut = shown.length < all.length ? ` Only the ${shown.length} largest of ${all.length} classes are shown.` : "";
  return [table, element("p", { class: "note" }, `A dot is less than half a percent.${cut}`)];
}

function classTable(dataset, model) {
  const rows = model.classes.map((each) => {
    const name = dataset.classes[each.label].name;
    const other = each.takenFor === null ? "" : `${dataset.classes[each.takenFor].name} (${fixed(each.takenShare)}%)`;
    const numbers = each.values.map((value, column) =>
      element("td", { class: "number", "data-value": value }, column < 2 ? whole(value) : fixed(value)));
    const first = element("th", { scope: "row", "data-value": name }, name);
    return element("tr", {}, [first, ...numbers, element("td", { "data-value": other }, other)]);
  });
  const columns = ["Class", "Frames", "Segments", "Frame recall", "Segment precision", "Segment recall", "Most taken for"];
  const table = element("table", {}, [header(columns, (column) => column > 0 && column < 6), element("tbody", {}, rows)]);
  makeSortable(table);
  return table;
}

offerModels(byId("class-model"), ({ dataset, model }) => {
  byId("confusion").replaceChildren(...confusionMatrix(dataset, model));
  byId("class-table").replaceChildren(classTable(dataset, model));
  byId("class-signature").textContent = dataset.signature;
});
