// How the address changes, and where the scroll and the focus go then. A link has its changes in data-changes.
const changesOf = (link) => JSON.parse(link.dataset.changes);

function setChanges(link, changes) {
  link.dataset.changes = JSON.stringify(changes);
  return link;
}

// So that each can be copied, or opened in a new tab. A link that names no place leads to its own.
function updateLinks({ address }) {
  for (const link of every("a[data-changes]")) {
    link.href = writeAddress({ ...address, place: placeOf(link), ...changesOf(link) });
  }
}

// Makes a step, from which Back returns to this control.
function step(control, changes, from = placeOf(control)) {
  const { address } = currentView();
  const [before, after] = [{}, changes].map((own) => writeAddress({ ...address, place: from, ...own }));
  history.replaceState({ focus: control.id }, "", before);
  if (after !== before) history.pushState(null, "", after);
}

// Draws the page anew, and keeps the control where it is on the screen, whatever grows or shrinks above it.
function drawAround(control) {
  const { top } = control.getBoundingClientRect();
  const hadFocus = control === document.activeElement;
  draw(readAddress());
  const successor = byId(control.id);
  if (hadFocus) successor.focus({ preventScroll: true });
  scrollBy(0, successor.getBoundingClientRect().top - top);
}

function choose(control, changes, from) {
  step(control, changes, from);
  drawAround(control);
}

// For a further letter in the search, which is not worth a step of its own.
function amendChoice(control, changes) {
  history.replaceState(null, "", writeAddress({ ...currentView().address, place: placeOf(control), ...changes }));
  drawAround(control);
}

// Draws the page, and goes to the place that the address names.
function followAddress() {
  const address = readAddress();
  draw(address);
  const place = placeNamed(address.place);
  if (place) {
    place.scrollIntoView();
    place.querySelector("h2, h3, summary")?.focus({ preventScroll: true });
  }
  if (history.state?.focus) byId(history.state.focus)?.focus();
}

function goTo(control, changes) {
  step(control, changes);
  followAddress();
}

// The first click of a double-click may have scrolled to a heading, so that the second lands on something else.
function isStrayClick({ detail, target }) {
  return detail > 1 && document.activeElement.matches("h2, h3") && !document.activeElement.contains(target);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
addEventListener("mousedown", (event) => {
  if (isStrayClick(event)) event.preventDefault();
});
addEventListener("click", (event) => {
  if (isStrayClick(event)) return event.preventDefault();
  const link = event.target.closest("a[data-changes]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const changes = changesOf(link);
  (changes.place ? goTo : choose)(link, changes);
});
