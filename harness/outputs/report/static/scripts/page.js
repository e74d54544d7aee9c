// The one function from an address to the page. Controls and links only change the address.
function draw(asked) {
  const view = viewOf(asked);
  const { address, video } = view;
  const pair = view.pair.map(({ key }) => key);
  drawProblems(view);
  drawChoosers(view);
  redraw(byId("classes"), pair, () => drawClasses(view));
  redraw(byId("lengths"), pair, () => drawLengths(view));
  if (byId("epochs")) redraw(byId("epochs"), [address.score], () => drawCurves(view));
  redraw(byId("videos"), [pair, video, address.search, address["sort.videos"], address.page], () => drawVideoList(view));
  redraw(byId("open-video"), [pair, video, address.bars], () => drawOpenVideo(view));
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

followAddress();
