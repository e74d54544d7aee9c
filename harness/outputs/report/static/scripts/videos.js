// The list of videos. Only one page of it is ever in the document, so that thousands sort without a stall.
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
  const scoresOf = (own) => {
    const scores = videoScores(own, video);
    return view.versus ? [headlineMean(scores), ...scores] : scores;
  };
  const other = view.versus && modelNamed(model.dataset, view.versus.name);
  const [ours, theirs] = [scoresOf(model), view.versus && scoresOf(other === model ? undefined : other)];
  const shown = theirs ? ours.map((score, column) => score - theirs[column]) : ours;
  return { model, video, ours, theirs, values: [name, split, ...shown] };
}

function videoRow(view, columns, listed, namesModel) {
  const { model, video, ours, theirs, values: [name, split] } = listed;
  const link = element("a", { id: `video-${datasets.indexOf(model.dataset)}-${video}` }, name);
  const whose = element("small", {}, model.fullTitle + (model.seeds > 1 ? `, mean of ${model.seeds} seeds` : ""));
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
  const own = [...dataset.videos.keys()].filter((video) => hasVideo(model, video));
  const shared = own.filter((video) => hasVideo(versus, video));
  if (!shared.length) return `${model.title} and ${versus.title} were scored on no video in common.`;
  const differences = shared.map((video) => headlineMean(videoScores(model, video)) - headlineMean(videoScores(versus, video)));
  const tests = [(each) => each > TIE, (each) => each < -TIE, (each) => Math.abs(each) <= TIE, Number.isNaN];
  const [better, worse, equal, undefinedOn] = tests.map((test) => differences.filter(test).length);
  return sentences(
    `By the mean of the ${HEADLINE_SCORES}, ${model.title} is better than ${versus.title} on ${whole(better)} of ${counted(shared.length, "video")},`,
    `worse on ${whole(worse)}, and equal on ${whole(equal)}.`,
    undefinedOn && `That mean is undefined on ${counted(undefinedOn, "video")}.`,
    shared.length < own.length && `${versus.title} was not scored on the other ${counted(own.length - shared.length, "video")}.`,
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

function drawVideoList(view) {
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
  drawPager(page, pages);

  if (byId("video-search").value !== search) byId("video-search").value = search;
  byId("video-list-title").textContent = isMixed ? "Videos of several models" : pairTitle(view);
  byId("video-wins").textContent = view.versus && !isMixed ? winsAndLosses(view) : "";
  byId("video-note").textContent = listed.length ? listNote(view, isMixed) : "";
  byId("video-count").textContent = listed.length
    ? `${whole(first + 1)} to ${whole(first + shown.length)} of ${whole(listed.length)}${search.trim() && ` found for “${search.trim()}”`}`
    : `No video has “${search.trim()}” in its name.`;
}
