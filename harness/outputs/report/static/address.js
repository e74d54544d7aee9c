// Every choice lives in the address, as in #videos?model=gtea/ours&video=S1_Tea_C1. Controls only change it, and views
// only read it, so that the two agree after Back, a reload, or a link.
const views = [];
let address = {};

// Calls draw(address) whenever one of these choices has changed.
function addView(names, draw) {
  views.push({ names, draw, drawn: null });
}

function drawViews() {
  for (const view of views) {
    const wanted = JSON.stringify(view.names.map((name) => address[name]));
    if (wanted !== view.drawn) view.draw(address);
    view.drawn = wanted;
  }
}

function fragment({ section, ...choices }) {
  const query = String(new URLSearchParams(Object.entries(choices).filter(([, value]) => value)));
  return `#${section}${query && "?"}${query.replaceAll("%2F", "/")}`;
}

// An empty value removes a choice. A step is what Back undoes.
function choose(choices, { isStep = false } = {}) {
  address = { ...address, ...choices };
  drawViews();
  history[isStep ? "pushState" : "replaceState"](null, "", fragment(address));
}

function followAddress() {
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  address = { ...Object.fromEntries(new URLSearchParams(query)), section };
  drawViews();
  if (section) byId(section)?.scrollIntoView();
}

addEventListener("hashchange", followAddress);
for (const link of document.querySelectorAll("nav a")) {
  const section = link.hash.slice(1);
  link.addEventListener("click", () => { link.href = fragment({ ...address, section }); });
}
