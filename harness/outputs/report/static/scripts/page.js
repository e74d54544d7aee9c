// The entry point: it draws the page from its address, and has the controls that several sections share.
import { byId, drawIfChanged, findAll } from "./elements.js";
import { models } from "./data.js";
import {
  choose, currentView, modelChanges, placeNamed, placeOf, readAddress, startNavigation, updateLinks, viewOf,
} from "./address.js";
import { drawOrders, fitTables, isPrinting, setPrintedTitles } from "./tables.js";
import { drawClasses, drawLengths } from "./classes.js";
import { drawCurves } from "./epochs.js";
import { drawVideoList } from "./videos.js";
import { drawOpenVideo } from "./open_video.js";

// The lists from which the model and the second model are chosen. Several sections have them, and all agree.
function drawChoosers({ dataset, model, versus, pair }) {
  for (const select of findAll("select.model")) {
    drawIfChanged(select, [], () => select.append(...models.map(({ fullTitle, key }) => new Option(fullTitle, key))));
    select.value = model.key;
  }
  for (const select of findAll("select.versus")) {
    const others = dataset.models.filter((other) => other !== model);
    drawIfChanged(select, [model.key], () =>
      select.replaceChildren(new Option("no other model", ""), ...others.map(({ title, name }) => new Option(title, name))));
    select.value = versus?.name ?? "";
    select.disabled = !others.length;
  }
  const caveats = pair.filter(({ caveats }) => caveats.length).map(({ title, caveats }) => `${title}: ${caveats.join(" ")}`);
  for (const note of findAll(".caveats")) note.textContent = caveats.join("\n");
}

// With a video open, the address goes on pointing at it.
function chooseModels(select, { address }, changes) {
  const placeWith = ({ video }) => (video && placeOf(select) === "videos" ? "open-video" : placeOf(select));
  choose(select, { ...changes, page: "", place: placeWith({ ...address, ...changes }) }, placeWith(address));
}

for (const select of findAll("select.model")) {
  select.addEventListener("change", () => {
    const view = currentView();
    chooseModels(select, view, modelChanges(view, models[select.selectedIndex]));
  });
}
for (const select of findAll("select.versus")) {
  select.addEventListener("change", () => {
    const view = currentView();
    // A comparison starts in the order of the differences.
    const order = view.versus && select.value ? {} : { "sort.videos": "" };
    chooseModels(select, view, { model: view.model.key, versus: select.value, ...order });
  });
}

// The address lists what is unfolded, as open=splits-1,audit-2. On paper, everything is.
const isUnfolded = ({ open = "" }, details) => isPrinting() || open.split(",").includes(details.dataset.fold);

function drawFolds({ address }) {
  for (const details of findAll("details")) details.open = isUnfolded(address, details);
}

// Not on a click, since a browser also unfolds what its own search finds.
for (const details of findAll("details")) {
  details.addEventListener("toggle", () => {
    if (isPrinting() || details.open === isUnfolded(readAddress(), details)) return;
    const open = findAll("details[open]").map(({ dataset }) => dataset.fold);
    choose(details.querySelector("summary"), { open: open.join(",") });
  });
}

// The page takes the paper's width before it is printed, since tables can be measured only then.
function setPrinting(printing) {
  document.body.classList.toggle("printing", printing);
  draw(readAddress());
  setPrintedTitles(printing);
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", (event) => setPrinting(event.matches));

// The one function from an address to the page. Controls and links only change the address.
function draw(asked) {
  const view = viewOf(asked);
  const { address, video } = view;
  const pair = view.pair.map(({ key }) => key);
  drawProblems(view);
  drawChoosers(view);
  drawIfChanged(byId("classes"), pair, () => drawClasses(view));
  drawIfChanged(byId("lengths"), pair, () => drawLengths(view));
  if (byId("epochs")) drawIfChanged(byId("epochs"), [address.score], () => drawCurves(view));
  drawIfChanged(byId("videos"), [pair, video, address.search, address["sort.videos"], address.page], () => drawVideoList(view));
  drawIfChanged(byId("open-video"), [pair, video, address.bars], () => drawOpenVideo(view));
  drawOrders(view);
  drawFolds(view);
  updateLinks(view);
  fitTables();
}

// They stand at the place to which the address leads, where they cannot be missed.
function drawProblems({ address, problems }) {
  const notice = byId("problems");
  const heading = placeNamed(address.place)?.querySelector("h2, h3");
  notice.textContent = problems.join(" ");
  (heading ?? document.querySelector("nav")).after(notice);
}

startNavigation(draw);
