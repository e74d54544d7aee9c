// A table that is too wide is first set tighter. If it still is, each row is stacked: its name, then its cells under
// their headings. So no figure is ever cut, or scrolled away from its name.
const isTooWide = (box) => box.scrollWidth > box.clientWidth;
const LONG_FIGURE = 6; // characters that fit one place of a stacked row
const LONG_WORD = 20; // characters; a shorter word is never broken over lines, even at a hyphen

// A longer word may break after _, - or /, or before a capital, if three letters or more follow.
function wordElement(word) {
  const parts = word.length > LONG_WORD ? word.split(/(?:(?<=[_/-])|(?<=[a-z])(?=[A-Z]))(?=.{3})/) : [word];
  return element("span", {}, parts.flatMap((part) => [element("wbr"), element("span", { class: "unbroken" }, part)]).slice(1));
}

// A last word of one or two letters stays with the word before it.
function allowWrapping(cell) {
  const text = (cell.querySelector("a") ?? cell).firstChild;
  const words = text.textContent.split(/ (?=.{3})/).map(wordElement);
  text.replaceWith(element("span", {}, spaced(words)));
  cell.classList.add("wraps");
}

function describeCells(table) {
  const headings = [...table.tHead.rows[0].cells].map((heading) => heading.textContent);
  const rows = every("tbody:not(.divider) tr", table);
  headings.forEach((heading, column) => {
    const cells = rows.map((row) => row.cells[column]);
    const texts = cells.map((cell) => cell.firstChild?.textContent ?? "");
    const isLong = texts.some((text) => text.length > LONG_FIGURE);
    cells.forEach((cell, at) => {
      cell.dataset.label = heading;
      cell.classList.toggle("long", isLong);
      const canWrap = texts[at].length > LONG_WORD || texts[at].includes(" ");
      if (canWrap && !cell.matches(".wraps, .number")) allowWrapping(cell);
    });
  });
}

function fit(box) {
  box.classList.remove("tight", "stacked");
  if (!isTooWide(box)) return;
  describeCells(box.firstElementChild);
  box.classList.add("tight");
  if (isTooWide(box)) box.classList.replace("tight", "stacked");
}

// A matrix scrolls on a screen, and shrinks on paper.
function fitMatrix(box) {
  const { style } = box.firstElementChild;
  style.zoom = "";
  if (isPrinting() && isTooWide(box)) style.zoom = (0.97 * box.clientWidth) / box.scrollWidth;
}

function fitTables() {
  for (const box of every(".fitted").filter((each) => !each.closest("details:not([open])"))) {
    const table = box.firstElementChild;
    redraw(table.tHead, [innerWidth, isPrinting(), table.dataset.shows], () => fit(box));
  }
  every(".matrix").forEach(fitMatrix);
}

addEventListener("resize", fitTables);
