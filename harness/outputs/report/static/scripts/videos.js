// The list of videos, and its search.
import { byId, element } from "./elements.js";
import {
  counted, datasets, fixed, hasVideo, HEADLINE_SCORES, headlineMean, modelNamed, sentences, settings, videoScores,
  wholeNumber,
} from "./data.js";
import { chooseByTyping, currentView, goTo, modelChanges, setChanges } from "./address.js";
import {
  differenceCell, differenceNote, headingsOf, markOrder, pairText, scoreCell, sortChoice, tableHead, tableRow, textCell,
} from "./tables.js";
import { pairTitle } from "./classes.js";

// Which videos the list holds: each is { model, video }, with the video's number in that model's dataset.
const searchKey = (text) => text.normalize().trim().toLowerCase();

// The video's name in the name or path of its file, as in groundTruth/S1_Tea_C1.txt. Other text stays as it is.
const withoutFileParts = (text) => text.replace(/^(?:.*[\\/])?(.+)\.(?:[a-z][a-z0-9]*)?$/, "$1");

// The chosen model's videos. A search also finds those that it lacks, each under a model that has it.
function foundVideos({ address: { search = "" }, model: chosen }) {
  const wanted = searchKey(search);
  // A slash follows a video's name in the names of its views.
  const ofFile = `${withoutFileParts(wanted)}/`;
  const fits = (name) => name.includes(wanted) || `${name}/`.includes(ofFile);
  const searched = wanted ? [...new Set([chosen.dataset, ...datasets])] : [chosen.dataset];
  return searched.flatMap((dataset) => {
    const namesake = modelNamed(dataset, chosen.name);
    const candidates = wanted ? [namesake ?? [], dataset.models].flat() : [chosen];
    return dataset.videos.flatMap(({ name }, video) => {
      const model = (!wanted || fits(searchKey(name))) && candidates.find((each) => hasVideo(each, video));
      return model ? [{ model, video }] : [];
    });
  });
}

// The only match, or the only one whose whole name was typed.
function onlyMatch(view) {
  const found = foundVideos(view);
  const wanted = searchKey(view.address.search ?? "");
  const named = (name) => found.filter(({ model, video }) => searchKey(model.dataset.videos[video].name) === name);
  return [found, named(wanted), named(withoutFileParts(wanted))].find((matches) => matches.length === 1)?.[0];
}

byId("video-search").addEventListener("input", ({ target }) => chooseByTyping(target, { search: target.value, page: "" }));
byId("video-search").addEventListener("keydown", ({ key, isComposing, target }) => {
  const view = currentView();
  const match = key === "Enter" && !isComposing && onlyMatch(view);
  if (match) goTo(target, openingChanges(view, match));
});

// Only one page of the list is ever in the document, so that thousands of videos sort without a stall.
const PAGE_ROWS = 10;
const TIE = 1e-9; // scores that are this close are equal

function openingChanges(view, { model, video }) {
  const { name, split } = model.dataset.videos[video];
  const page = model === view.model ? {} : { page: "" };
  return { ...modelChanges(view, model), video: name, split, place: "open-video", ...page };
}

function videoColumns({ versus }) {
  return [
    { key: "video", title: "Video", isText: true },
    { key: "split", title: "Split", isText: true },
    ...(versus ? [{ key: "difference", title: "Mean difference" }] : []),
    ...settings.metrics.map(({ name, title }) => ({ key: name, title })),
  ];
}

// Adds the scores that a row shows, and `values`, which has for each column what it is sorted by.
function withScores(view, { model, video }) {
  const { name, split } = model.dataset.videos[video];
  const scoresOf = (scored) => {
    const scores = videoScores(scored, video);
    return view.versus ? [headlineMean(scores), ...scores] : scores;
  };
  const other = view.versus && modelNamed(model.dataset, view.versus.name);
  const [ours, theirs] = [scoresOf(model), view.versus && scoresOf(other === model ? undefined : other)];
  const shown = theirs ? ours.map((score, column) => score - theirs[column]) : ours;
  return { model, video, ours, theirs, values: [name, split, ...shown] };
}

const rowModel = ({ fullTitle, seeds }) => fullTitle + (seeds > 1 ? `, mean of ${seeds} seeds` : "");

function videoRow(view, columns, listed, namesModel) {
  const { model, video, ours, theirs, values: [name, split] } = listed;
  const link = element("a", { id: `video-${datasets.indexOf(model.dataset)}-${video}` }, name);
  const whose = element("small", {}, rowModel(model));
  const row = tableRow(columns, [
    { value: name, content: [setChanges(link, openingChanges(view, listed)), ...(namesModel ? [whose] : [])] },
    textCell(split),
    ...ours.map((score, column) => (theirs ? differenceCell(score, theirs[column]) : scoreCell(score))),
  ]);
  row.classList.toggle("chosen", model.dataset === view.dataset && video === view.video);
  return row;
}

// Over all of the model's videos, whatever is searched for.
function winsAndLosses({ dataset, model, versus }) {
  const modelVideos = [...dataset.videos.keys()].filter((video) => hasVideo(model, video));
  const shared = modelVideos.filter((video) => hasVideo(versus, video));
  if (!shared.length) return `${model.title} and ${versus.title} were scored on no video in common.`;
  const differences = shared.map((video) => headlineMean(videoScores(model, video)) - headlineMean(videoScores(versus, video)));
  const tests = [(each) => each > TIE, (each) => each < -TIE, (each) => Math.abs(each) <= TIE, Number.isNaN];
  const [better, worse, equal, undefinedOn] = tests.map((test) => differences.filter(test).length);
  return sentences(
    `By the mean of the ${HEADLINE_SCORES}, ${model.title} is better than ${versus.title} on ${wholeNumber(better)} of ${counted(shared.length, "video")},`,
    `worse on ${wholeNumber(worse)}, and equal on ${wholeNumber(equal)}.`,
    undefinedOn && `That mean is undefined on ${counted(undefinedOn, "video")}.`,
    shared.length < modelVideos.length && `${versus.title} was not scored on the other ${counted(modelVideos.length - shared.length, "video")}.`,
  );
}

// `isMixed` says that a search has brought in rows of other models, and then each row names its own.
function listNote({ model, versus, pair }, isMixed) {
  const averaged = pair.filter((each) => each.seeds > 1 && !(isMixed && each === model));
  return sentences(
    versus && differenceNote(isMixed ? "the row's model" : model.title, versus.title),
    ...averaged.map(({ title, seeds }) => `Each score of ${title} is the mean of ${seeds} seeds.`),
  );
}

// The links stay where they are at either end, so that the focus does too.
function drawPager(page, pages) {
  for (const [id, target] of [["previous", Math.max(1, page - 1)], ["next", Math.min(pages, page + 1)]]) {
    setChanges(byId(id), { page: target > 1 ? target : "" }).setAttribute("aria-disabled", target === page);
  }
}

// Each heading makes room for its column's widest cell on any page, so that no column moves when the rows change.
function reserveWidths(table, listed, isMixed) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `600 16px ${getComputedStyle(table).fontFamily}`;
  const widest = (texts) => [...new Set(texts)]
    .map((text) => ({ text, width: pen.measureText(text).width }))
    .reduce((best, each) => (each.width > best.width ? each : best), { text: "", width: 0 }).text;
  const highest = (side, at) => fixed(listed.reduce((most, row) => (row[side][at] > most ? row[side][at] : most), 0));
  const [names, splits, ...scores] = headingsOf(table);
  names.dataset.widest = widest(listed.flatMap(({ values, model }) => (isMixed ? [values[0], rowModel(model)] : values[0])));
  splits.dataset.widest = widest(listed.map(({ values }) => values[1]));
  scores.forEach((heading, at) => {
    if (listed[0]?.theirs) heading.dataset.widestPair = pairText(highest("ours", at), highest("theirs", at));
    else heading.dataset.widest = highest("ours", at);
  });
}

export function drawVideoList(view) {
  const { address } = view;
  const search = address.search ?? "";
  const columns = videoColumns(view);
  const table = element("table", {}, tableHead(columns));
  byId("video-table").replaceChildren(table);
  const order = address[sortChoice(table)] || (view.versus ? "-difference" : "");
  const { column, compare } = markOrder(table, order, { page: "" });
  const listed = foundVideos(view).map((each) => withScores(view, each));
  if (column >= 0) listed.sort((a, b) => compare(a.values[column], b.values[column]));

  const pages = Math.max(1, Math.ceil(listed.length / PAGE_ROWS));
  const page = Math.min(pages, Math.max(1, parseInt(address.page, 10) || 1));
  const first = PAGE_ROWS * (page - 1);
  const shown = listed.slice(first, first + PAGE_ROWS);
  const isMixed = listed.some(({ model }) => model !== view.model);
  table.append(element("tbody", {}, shown.map((each) => videoRow(view, columns, each, isMixed))));
  reserveWidths(table, listed, isMixed);
  drawPager(page, pages);

  if (byId("video-search").value !== search) byId("video-search").value = search;
  byId("video-list-title").textContent = isMixed ? "Videos of several models" : pairTitle(view);
  byId("video-wins").textContent = view.versus && !isMixed ? winsAndLosses(view) : "";
  byId("video-note").textContent = listed.length ? listNote(view, isMixed) : "";
  byId("video-count").textContent = listed.length
    ? `${wholeNumber(first + 1)} to ${wholeNumber(first + shown.length)} of ${wholeNumber(listed.length)}${search.trim() && ` found for “${search.trim()}”`}`
    : `No video has “${search.trim()}” in its name.`;
}
