const PAGE_ROWS = 10;
const SORT_KEYS = ["video", "split", ...settings.metrics.map((metric) => metric.name)];
const videoHead = header(["Video", "Split", ...settings.metrics.map((metric) => metric.title)], (column) => column > 1);

// Null where the model lacks the video.
const scoresOf = ({ model }, index) => (model.means ?? model.seeds[0].scores)[index];
const pageOf = ({ page }) => Math.max(1, parseInt(page, 10) || 1);

// The video that the address names, or else the model's first. One name may stand in several splits.
function openIndex(entry, { video, split }) {
  const { videos } = entry.dataset;
  const named = videos.findIndex((each) => each.name === video && (!split || each.split === split));
  return named < 0 ? videos.findIndex((_, index) => scoresOf(entry, index)) : named;
}

function naming(entry, index) {
  const { name, split } = entry.dataset.videos[index];
  return { model: entry.key, video: name, split };
}

// The chosen model's videos. A search also finds those that it lacks, each under a model that has it.
function foundVideos(chosen, wanted) {
  const searched = wanted ? [...new Set([chosen.dataset, ...datasets])] : [chosen.dataset];
  return searched.flatMap((dataset) => {
    const namesakes = dataset.entries.filter(({ model }) => model.name === chosen.model.name);
    const candidates = wanted ? [...namesakes, ...dataset.entries] : [chosen];
    return dataset.videos.flatMap((video, index) => {
      const entry = video.name.toLowerCase().includes(wanted) && candidates.find((each) => scoresOf(each, index));
      return entry ? [{ entry, index, values: [video.name, video.split, ...scoresOf(entry, index)] }] : [];
    });
  });
}

function videoRow({ entry, index, values: [name, split, ...scores] }, chosen, open) {
  const seeds = entry.model.means ? `, mean of ${entry.model.seeds.length} seeds` : "";
  const whose = entry === chosen ? [] : [element("small", {}, entry.title + seeds)];
  const row = element("tr", { class: entry.dataset === chosen.dataset && index === open ? "chosen" : "" }, [
    element("th", { scope: "row", "data-value": name }, [element("button", { type: "button" }, name), ...whose]),
    element("td", {}, split),
    ...scores.map((score) => element("td", { class: "number" }, fixed(score))),
  ]);
  row.addEventListener("click", () => {
    choose({ section: "open-video", ...naming(entry, index), ...(entry === chosen ? {} : { page: "" }) }, { isStep: true });
    byId("video-title").focus({ preventScroll: true });
    byId("open-video").scrollIntoView({ block: "nearest" });
  });
  return row;
}

// Only one page of rows is ever in the document, so thousands of videos sort without a stall.
function listVideos({ model, search = "", sort, order }) {
  const chosen = entryOf(model);
  const column = SORT_KEYS.indexOf(sort);
  const compare = orderBy(videoHead, column, order === "ascending" ? order : "descending");
  const found = foundVideos(chosen, search.trim().toLowerCase()).sort((a, b) => compare(a.values[column], b.values[column]));
  const first = PAGE_ROWS * Math.max(0, Math.min(pageOf(address), Math.ceil(found.length / PAGE_ROWS)) - 1);
  const open = openIndex(chosen, address);
  const rows = found.slice(first, first + PAGE_ROWS).map((each) => videoRow(each, chosen, open));
  const { means, seeds } = chosen.model;
  byId("video-model").value = entries.indexOf(chosen);
  if (byId("video-search").value !== search) byId("video-search").value = search;
  byId("video-seeds").textContent = means ? `Each score is the mean of ${seeds.length} seeds. The timelines show each seed.` : "";
  byId("video-table").querySelector("tbody").replaceChildren(...rows);
  byId("video-count").textContent = found.length
    ? `${whole(first + 1)} to ${whole(first + rows.length)} of ${whole(found.length)}` : "No video has that in its name.";
  for (const [id, step, isAtEnd] of [["previous", -1, first === 0], ["next", 1, first + PAGE_ROWS >= found.length]]) {
    byId(id).disabled = isAtEnd;
    byId(id).onclick = () => choose({ section: "videos", page: first / PAGE_ROWS + 1 + step });
  }
  fit(byId("video-table"));
}

function showVideo({ model, video: wanted }) {
  const chosen = entryOf(model);
  const index = openIndex(chosen, address);
  const { dataset } = chosen;
  const video = dataset.videos[index];
  const lacks = [];
  if (model && model !== chosen.key) lacks.push(`This report has no model ${model}.`);
  if (wanted && wanted !== video.name) lacks.push(`${dataset.title} has no scored video ${wanted}.`);
  if (!scoresOf(chosen, index)) lacks.push(`${chosen.model.title} was not scored on ${video.name}, so only other models are shown.`);
  byId("video-title").replaceChildren(video.name, " ", element("small", {}, `${dataset.title}, split ${video.split}`));
  byId("video-lacking").textContent = lacks.join(" ");
  byId("video-signature").textContent = dataset.signature;
  showTimelines(chosen, index);
}

byId("video-table").append(element("table", {}, [videoHead, element("tbody")]));
const chooseInList = (choices) => choose({ section: "videos", page: "", ...choices });
onSort(videoHead, (column, order) => chooseInList({ sort: SORT_KEYS[column], order }));
byId("video-search").addEventListener("input", (event) => chooseInList({ search: event.target.value }));
offerModels(byId("video-model"), (entry) => {
  const before = entryOf(address.model);
  const staysOpen = before.dataset === entry.dataset;
  chooseInList(staysOpen ? naming(entry, openIndex(before, address)) : { model: entry.key, video: "", split: "" });
});
addView(["model", "video", "split", "search", "sort", "order", "page"], listVideos);
addView(["model", "video", "split"], showVideo);
