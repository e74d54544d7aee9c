// The address is the whole view, and nothing else holds a choice. It names a place in the page, and then the choices:
//   #open-video?model=gtea/ours&versus=base&video=S1_Tea_C1&split=1&sort.videos=-edit&open=splits-1
import { byId, findAll } from "./elements.js";
import { datasets, hasVideo, modelNamed, models } from "./data.js";

export function readAddress() {
  const [, place, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  return { ...Object.fromEntries(new URLSearchParams(query)), place };
}

// A choice with an empty value is left out.
function writeAddress({ place, ...choices }) {
  const query = String(new URLSearchParams(Object.entries(choices).filter(([, value]) => value)));
  return `#${place}${query && "?"}${query.replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

// The section, table or open video that holds a node, as the address names it.
export const placeOf = (node) => node.closest("article, section")?.id ?? "";
export const placeNamed = (name) => findAll("article, section").find(({ id }) => id === name);

// What an address asks for: the model, the one that it is compared with, and the number of the open video.
// A choice that names nothing here is told in `problems`, and is left out of `address`, from which links are made.
export function viewOf(asked) {
  const address = { ...asked };
  const problems = [];
  const tellProblem = (choices, problem) => {
    for (const choice of choices) delete address[choice];
    problems.push(problem);
  };
  const model = chosenModel(address, tellProblem);
  if (address.model || model !== models[0]) address.model = model.key;
  const versus = chosenVersus(address, model, tellProblem);
  const video = chosenVideo(address, model, tellProblem);
  return { address, problems, dataset: model.dataset, model, versus, video, pair: versus ? [model, versus] : [model] };
}

export const currentView = () => viewOf(readAddress());

function chosenModel({ model: key, video }, tellProblem) {
  const named = models.find((model) => model.key === key);
  if (named) return named;
  const dataset = datasets.find(({ name }) => key?.startsWith(`${name}/`))
    ?? datasets.find(({ videos }) => videos.some(({ name }) => name === video));
  const [first] = dataset?.models ?? models;
  if (key) tellProblem([], `This report has no model “${key}”, so ${first.fullTitle} is shown instead.`);
  return first;
}

function chosenVersus({ versus: name }, model, tellProblem) {
  if (!name) return undefined;
  const versus = modelNamed(model.dataset, name);
  if (versus && versus !== model) return versus;
  const reason = versus ? `${model.title} cannot be compared with itself` : `${model.dataset.title} has no model “${name}”`;
  tellProblem(["versus"], `${reason}, so no differences are shown.`);
  return undefined;
}

// One name may stand in several splits. Without a name, the model's first video is open.
function chosenVideo({ video: name, split }, model, tellProblem) {
  const { videos, title } = model.dataset;
  const all = [...videos.keys()];
  const preferred = (found) => found.find((video) => hasVideo(model, video)) ?? found[0];
  const named = all.filter((video) => !name || videos[video].name === name);
  const inSplit = named.filter((video) => !split || videos[video].split === split);
  const shown = preferred(inSplit) ?? preferred(named) ?? preferred(all);
  const instead = `so ${videos[shown].name} of split ${videos[shown].split} is shown instead.`;
  if (!named.length) {
    tellProblem(["video", "split"], `${title} has no scored video “${name}”, ${instead}`);
  } else if (!inSplit.length) {
    const isKnown = videos.some((video) => video.split === split);
    tellProblem(["split"], `${isKnown ? `${name} is not in split ${split} of ${title}` : `${title} has no scored split “${split}”`}, ${instead}`);
  }
  return shown;
}

// The changes to the address that choose a model. The second model stays if it can, and the two swap if it is chosen.
export function modelChanges(view, model) {
  const versus = model === view.versus ? view.model : modelNamed(model.dataset, view.versus?.name);
  const changes = { model: model.key, versus: versus === model ? "" : (versus?.name ?? "") };
  return model.dataset === view.dataset ? changes : { ...changes, video: "", split: "" };
}

// How the address changes, and where the scroll and the focus go then.
let draw; // the function from an address to the page
let isTyping = false; // the latest entry of the history was made by typing that still goes on

// A link has its changes in data-changes.
const changesOf = (link) => JSON.parse(link.dataset.changes);

export function setChanges(link, changes) {
  link.dataset.changes = JSON.stringify(changes);
  return link;
}

// So that each can be copied, or opened in a new tab. A link that names no place leads to its own.
export function updateLinks({ address }) {
  for (const link of findAll("a[data-changes]")) {
    link.href = writeAddress({ ...address, place: placeOf(link), ...changesOf(link) });
  }
}

// From the new entry, Back returns to this control.
function addHistoryEntry(control, changes, from = placeOf(control)) {
  const { address } = currentView();
  const [before, after] = [{}, changes].map((choices) => writeAddress({ ...address, place: from, ...choices }));
  history.replaceState({ focus: control.id }, "", before);
  if (after !== before) history.pushState(null, "", after);
  isTyping = false;
}

// Draws the page anew, and keeps the control where it is on the screen, whatever grows or shrinks above it.
function drawInPlace(control) {
  const { top } = control.getBoundingClientRect();
  const hadFocus = control === document.activeElement;
  draw(readAddress());
  const successor = byId(control.id);
  if (hadFocus) successor.focus({ preventScroll: true });
  scrollBy(0, successor.getBoundingClientRect().top - top);
}

export function choose(control, changes, from) {
  addHistoryEntry(control, changes, from);
  drawInPlace(control);
}

// The letters that are typed in one go make one entry of the history, and emptying the box makes another.
export function chooseByTyping(box, changes) {
  if (isTyping && box.value) {
    history.replaceState(null, "", writeAddress({ ...currentView().address, ...changes }));
    drawInPlace(box);
  } else {
    choose(box, changes);
  }
  isTyping = box.value !== "";
}

// Draws the page, and goes to the place that the address names.
function follow(address) {
  isTyping = false;
  draw(address);
  const place = placeNamed(address.place);
  place?.scrollIntoView();
  place?.querySelector("h2, h3, summary")?.focus({ preventScroll: true });
}

function followHistory() {
  follow(readAddress());
  if (history.state?.focus) byId(history.state.focus)?.focus();
}

export function goTo(control, changes) {
  addHistoryEntry(control, changes);
  follow(readAddress());
}

// The first click of a double-click may have scrolled to a heading, so that the second lands on something else.
function isStrayClick({ detail, target }) {
  return detail > 1 && document.activeElement.matches("h2, h3") && !document.activeElement.contains(target);
}

function followLink(event) {
  if (isStrayClick(event)) return event.preventDefault();
  const link = event.target.closest("a[data-changes]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const changes = changesOf(link);
  (changes.place ? goTo : choose)(link, changes);
}

export function startNavigation(drawPage) {
  draw = drawPage;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", followHistory);
  addEventListener("click", followLink);
  addEventListener("mousedown", (event) => isStrayClick(event) && event.preventDefault());
  addEventListener("focusout", () => (isTyping = false));
  // Sorting the list leaves its video open, so a reload shows that video.
  const address = readAddress();
  follow(address.video && address.place === "videos" ? { ...address, place: "open-video" } : address);
}
