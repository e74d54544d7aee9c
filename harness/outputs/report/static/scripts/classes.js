// The sections Classes and Lengths.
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

function drawClasses(view) {
  const { dataset, pair } = view;
  const hasGroups = dataset.groups.length > 0;
  byId("most-confused").replaceChildren(...pair.map((model) => element("p", { class: "finding" }, mostConfused(model))));
  byId("confusion").replaceChildren(...pair.map(confusionFigure));
  byId("groups").hidden = !hasGroups;
  drawBreakdown(view, "groups", "groups");
  drawBreakdown(view, "by-class", "classes", { before: hasGroups ? [groupsColumn(dataset)] : [], after: [takenForColumn(view)] });
  byId("class-signature").textContent = dataset.signature;
}

function drawLengths(view) {
  drawBreakdown(view, "lengths", "lengths", { nameCell: ({ name }, index) => ({ value: index, content: name }) });
}
