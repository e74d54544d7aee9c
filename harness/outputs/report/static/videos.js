const PAGE_ROWS = 10;
const CORRECT = -1;
const NOT_SCORED = data.kinds.length;
const browser = { entry: null, order: [], sort: null, page: 0, chosen: null };

function trueSegments(video) {
  return video.labels.map((label, at) => ({ label, start: at ? video.ends[at - 1] : 0, end: video.ends[at], pieces: [] }));
}

// Pieces come as a flat list of length, class and kind of error. Neighbours of one class make a segment.
function predictedSegments(flat) {
  const segments = [];
  for (let at = 0, frame = 0; at < flat.length; at += 3) {
    const [length, label, kind] = flat.slice(at, at + 3);
    if (segments.at(-1)?.label !== label) segments.push({ label, start: frame, pieces: [] });
    segments.at(-1).pieces.push({ start: frame, end: frame + length, kind });
    segments.at(-1).end = frame += length;
  }
  return segments;
}

function describe(dataset, title, segment) {
  const seconds = (frame) => (frame / dataset.fps).toFixed(1);
  const time = dataset.fps ? ` (${seconds(segment.start)} to ${seconds(segment.end)} s)` : "";
  const frames = new Map();
  for (const { start, end, kind } of segment.pieces) frames.set(kind, (frames.get(kind) ?? 0) + end - start);
  const kinds = [...frames].sort((a, b) => b[1] - a[1]).map(([kind, count]) => {
    const size = `${whole(count)} ${count === 1 ? "frame" : "frames"}`;
    if (kind === CORRECT || kind === NOT_SCORED) return ` ${size} ${kind === CORRECT ? "correct" : "not scored"}.`;
    return ` ${size} ${data.kinds[kind][0]} (${data.kinds[kind][1]}).`;
  });
  const extent = `frames ${whole(segment.start)} to ${whole(segment.end - 1)}${time}`;
  return `${title}: ${dataset.classes[segment.label].name}, ${extent}.${kinds.join("")}`;
}

function track(dataset, { title, segments, scores }, longest) {
  const place = ({ start, end }) => `left: ${(100 * start) / longest}%; width: ${(100 * (end - start)) / longest}%`;
  let current = -1;
  const point = (index) => {
    current = Math.max(0, Math.min(segments.length - 1, index));
    document.querySelector(".segment.current")?.classList.remove("current");
    boxes[current].classList.add("current");
    byId("readout").textContent = describe(dataset, title, segments[current]);
  };
  const boxes = segments.map((segment, index) => {
    const { name, colour, ink } = dataset.classes[segment.label];
    const share = (segment.end - segment.start) / longest;
    const style = `${place(segment)}; background: ${colour}; color: ${ink}`;
    const box = element("span", { class: share > 0.005 ? "segment wide" : "segment", style }, share > 0.035 ? name : "");
    box.addEventListener("pointerenter", () => point(index));
    return box;
  });
  const bar = element("div", { class: "bar", tabindex: 0, role: "group", "aria-label": `Timeline of ${title}` }, boxes);
  bar.addEventListener("focus", () => point(current));
  bar.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: segments.length }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    point(target);
  });
  const wrong = segments.flatMap((segment) => segment.pieces).filter(({ kind }) => kind !== CORRECT && kind !== NOT_SCORED);
  const figures = scores ? data.scores.map((name, column) => `${name}\u00a0${fixed(scores[column])}`).join(" · ") : "";
  return element("div", { class: "track" }, [
    element("p", {}, [element("span", {}, title), element("span", {}, figures)]),
    bar,
    element("div", { class: "wrong" }, wrong.map((piece) => element("i", { style: place(piece) }))),
  ]);
}

function showVideo(index) {
  const { dataset } = browser.entry;
  const video = dataset.videos[index];
  browser.chosen = video;
  const tracks = [{ title: "Truth", segments: trueSegments(video) }];
  for (const model of dataset.models.filter((each) => each.pieces[index])) {
    tracks.push({ title: model.trackTitle, segments: predictedSegments(model.pieces[index]), scores: model.scores[index] });
  }
  const longest = Math.max(...tracks.map(({ segments }) => segments.at(-1).end));
  const span = longest / (dataset.fps ?? 1);
  const marks = ticks(0, span * 0.9, 6, dataset.fps ? 0.1 : 1).map((tick) =>
    element("span", { style: `left: ${(100 * tick) / span}%` }, dataset.fps ? `${tick} s` : whole(tick)));
  const labels = new Set(tracks.flatMap(({ segments }) => segments.map((segment) => segment.label)));
  byId("video-title").replaceChildren(video.name, " ", element("small", {}, `${dataset.title}, split ${video.split}`));
  byId("timelines").replaceChildren(...tracks.map((each) => track(dataset, each, longest)), element("div", { class: "axis" }, marks));
  byId("legend").replaceChildren(...[...labels].map((label) => dataset.classes[label]).map(({ name, colour }) =>
    element("span", {}, [element("i", { style: `background: ${colour}` }), name])));
  byId("readout").textContent = "Point at a segment to see its class, extent and errors.";
}

// Only one page of rows is ever in the document, so thousands of videos sort without a stall.
function listVideos() {
  const { dataset, model } = browser.entry;
  const wanted = byId("video-search").value.trim().toLowerCase();
  const found = browser.order.filter((index) => dataset.videos[index].name.toLowerCase().includes(wanted));
  const first = browser.page * PAGE_ROWS;
  const rows = found.slice(first, first + PAGE_ROWS).map((index) => {
    const video = dataset.videos[index];
    const row = element("tr", { class: video === browser.chosen ? "chosen" : "" }, [
      element("th", { scope: "row" }, element("button", { type: "button" }, video.name)),
      element("td", {}, video.split),
      ...model.scores[index].map((score) => element("td", { class: "number" }, fixed(score))),
    ]);
    row.addEventListener("click", () => {
      rows.forEach((other) => other.classList.toggle("chosen", other === row));
      showVideo(index);
      byId("video-title").scrollIntoView({ block: "nearest" });
    });
    return row;
  });
  byId("video-table").querySelector("tbody").replaceChildren(...rows);
  byId("video-count").textContent = found.length ? `${whole(first + 1)} to ${whole(first + rows.length)} of ${whole(found.length)}` : "No video has that in its name.";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_ROWS >= found.length;
}

function turnTo(page) {
  browser.page = page;
  listVideos();
}

function orderVideos() {
  const { dataset, model } = browser.entry;
  const cells = dataset.videos.map((video, index) => [video.name, video.split, ...(model.scores[index] ?? [])]);
  browser.order = [...dataset.videos.keys()].filter((index) => model.scores[index]);
  if (browser.sort) browser.order.sort((a, b) => browser.sort.order(cells[a][browser.sort.column], cells[b][browser.sort.column]));
  turnTo(0);
}

const videoHead = header(["Video", "Split", ...data.scores], (column) => column > 1);
byId("video-table").append(element("table", {}, [videoHead, element("tbody")]));
onSort(videoHead, (column, order) => {
  browser.sort = { column, order };
  orderVideos();
});
byId("video-search").addEventListener("input", () => turnTo(0));
byId("previous").addEventListener("click", () => turnTo(browser.page - 1));
byId("next").addEventListener("click", () => turnTo(browser.page + 1));
offerModels(byId("video-model"), (entry) => {
  browser.entry = entry;
  if (!entry.dataset.videos.includes(browser.chosen)) showVideo(entry.model.scores.findIndex(Boolean));
  byId("video-signature").textContent = entry.dataset.signature;
  orderVideos();
});
