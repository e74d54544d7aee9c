function confusionMatrix({ dataset, model }) {
  const name = (label) => dataset.classes[label].name;
  const frames = new Map(model.confusion.map(([truth, predicted, count]) => [`${truth} ${predicted}`, count]));
  const sizes = new Map(model.classes.map((each) => [each.label, each.values[0]]));
  const rows = model.inMatrix.filter((truth) => sizes.get(truth) > 0).map((truth) => {
    const cells = model.inMatrix.map((predicted) => {
      const count = frames.get(`${truth} ${predicted}`);
      if (!count) return element("td");
      const share = count / sizes.get(truth);
      const depth = Math.sqrt(share);
      return element("td", {
        title: `${name(truth)} taken for ${name(predicted)}: ${counted(count, "frame")}`,
        style: `background: rgba(24, 78, 140, ${depth.toFixed(2)}); color: ${depth > 0.68 ? "#fff" : "#000"}`,
      }, share < 0.005 ? "·" : whole(100 * share));
    });
    return element("tr", {}, [element("th", { scope: "row", title: name(truth) }, name(truth)), ...cells]);
  });
  const columns = model.inMatrix.map((label) => element("th", { scope: "col" }, element("span", {}, name(label))));
  const head = element("thead", {}, element("tr", {}, [element("th"), ...columns]));
  return element("table", { class: columns.length > 24 ? "dense" : "" }, [head, element("tbody", {}, rows)]);
}

// A mix-up is [true class, predicted class, frames, percent of the true class's frames].
function mostConfused({ dataset, model }) {
  const perSeed = model.seeds.length > 1 ? " a seed" : "";
  const [first, amongActions] = model.mostConfused.map(([truth, predicted, frames, share]) => {
    const [name, other] = [truth, predicted].map((label) => `“${dataset.classes[label].name}”`);
    return `${name} taken for ${other}: ${counted(frames, "frame")}${perSeed}, or ${fixed(share)}% of ${name}.`;
  });
  if (!first) return "No class is taken for another.";
  return `The most confused pair is ${first}${amongActions ? ` Between two actions, it is ${amongActions}` : ""}`;
}

function classTable({ dataset, model }) {
  const rows = model.classes.map((each) => {
    const name = dataset.classes[each.label].name;
    const [, other, , share] = each.takenFor ?? [];
    const takenFor = each.takenFor ? `${dataset.classes[other].name} (${fixed(share)}%)` : "";
    return element("tr", {}, [
      element("th", { scope: "row", "data-value": name }, name),
      ...each.values.map((value, column) =>
        element("td", { class: "number", "data-value": value }, column < 2 ? whole(value) : fixed(value))),
      element("td", { "data-value": share ?? "" }, takenFor),
    ]);
  });
  const columns = ["Class", "Frames", "Segments", "Frame recall", "Segment precision", "Segment recall", "Most taken for"];
  const table = element("table", {}, [header(columns, (column) => column > 0), element("tbody", {}, rows)]);
  makeSortable(table);
  return table;
}

offerModels(byId("class-model"), (entry) => choose({ section: "classes", classes: entry.key }));
addView(["classes"], ({ classes }) => {
  const entry = entryOf(classes);
  const [shown, all] = [entry.model.inMatrix.length, entry.model.classes.length];
  const cut = shown < all ? ` Only the ${shown} largest of ${whole(all)} classes are shown.` : "";
  const seeds = entry.model.seeds.length > 1 ? ` The ${entry.model.seeds.length} seeds are pooled, here and below.` : "";
  byId("class-model").value = entries.indexOf(entry);
  byId("most-confused").textContent = mostConfused(entry);
  byId("confusion").replaceChildren(confusionMatrix(entry));
  byId("confusion-note").textContent = `A dot is less than half a percent.${cut}${seeds}`;
  byId("class-table").replaceChildren(classTable(entry));
  byId("class-signature").textContent = entry.dataset.signature;
  fit(byId("class-table"));
});
