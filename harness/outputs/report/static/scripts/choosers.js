// The lists from which the model and the second model are chosen. Several sections have them, and all agree.
function drawChoosers({ dataset, model, versus }) {
  for (const select of every("select.model")) {
    redraw(select, [], () => select.append(...models.map(({ fullTitle, key }) => new Option(fullTitle, key))));
    select.value = model.key;
  }
  for (const select of every("select.versus")) {
    const others = dataset.models.filter((other) => other !== model);
    redraw(select, [model.key], () =>
      select.replaceChildren(new Option("no other model", ""), ...others.map(({ listedTitle, name }) => new Option(listedTitle, name))));
    select.value = versus?.name ?? "";
    select.disabled = !others.length;
  }
}

// With a video open, the address goes on pointing at it.
function chooseModels(select, { address }, changes) {
  const placeWith = ({ video }) => (video && placeOf(select) === "videos" ? "open-video" : placeOf(select));
  choose(select, { ...changes, page: "", place: placeWith({ ...address, ...changes }) }, placeWith(address));
}

for (const select of every("select.model")) {
  select.addEventListener("change", () => {
    const view = currentView();
    chooseModels(select, view, modelChanges(view, models[select.selectedIndex]));
  });
}
for (const select of every("select.versus")) {
  select.addEventListener("change", () => {
    const view = currentView();
    // A comparison starts in the order of the differences.
    const order = view.versus && select.value ? {} : { "sort.videos": "" };
    chooseModels(select, view, { model: view.model.key, versus: select.value, ...order });
  });
}
