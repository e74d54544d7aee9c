// Making, sorting and fitting tables.
import { drawIfChanged, element, findAll, joinWithSpaces } from "./elements.js";
import { fixed, signed, wholeNumber } from "./data.js";
import { placeOf, setChanges } from "./address.js";

// A column is { key, title, isText, sortsByNumber }.
// A cell is { value, content }: what it is sorted by, and what it shows.
export const textCell = (text) => ({ value: text, content: text });
export const countCell = (count) => ({ value: count, content: wholeNumber(count) });
export const scoreCell = (score) => ({ value: score, content: fixed(score) });

export const pairText = (ours, theirs) => `${ours} vs\u00a0${theirs}`;

// The difference, over the two scores.
export function differenceCell(ours, theirs) {
  const text = signed(ours - theirs);
  const both = element("small", { class: "both" }, pairText(fixed(ours), fixed(theirs)));
  return { value: ours - theirs, content: [element("span", { class: text.startsWith("-") ? "worse" : "" }, text), both] };
}

export const differenceNote = (ours, theirs) => `A difference is ${ours} minus ${theirs}. The two scores stand below it.`;

export const headingsOf = (table) => findAll("thead th", table);

export function tableHead(columns) {
  const headings = columns.map(({ key, title, isText, sortsByNumber }) =>
    element("th", { scope: "col", class: isText && !sortsByNumber ? "" : "number", "data-key": key }, element("a", {}, title)));
  return element("thead", {}, element("tr", {}, headings));
}

export function tableRow(columns, [name, ...cells]) {
  return element("tr", {}, [
    element("th", { scope: "row", "data-value": name.value }, name.content),
    ...cells.map(({ value, content }, at) =>
      element("td", { class: columns[at + 1].isText ? "" : "number", "data-value": value }, content)),
  ]);
}

export function sortableTable(columns, rows) {
  const body = element("tbody", {}, rows.map((cells) => tableRow(columns, cells)));
  return element("table", { class: "sortable" }, [tableHead(columns), body]);
}

// A table's order is in the address, as sort.<its place>=<a column's key>, with a minus for largest first.
const collator = new Intl.Collator("en", { numeric: true });
export const sortChoice = (table) => `sort.${placeOf(table)}`;

// Marks the sorted heading, and makes each heading a link to its next order. Numbers first come largest first.
// Returns the sorted column, or -1, and a function that compares two of its values. Missing values go last.
export function markOrder(table, order = "", furtherChanges = {}) {
  const headings = headingsOf(table);
  const isFalling = order.startsWith("-");
  const column = headings.findIndex(({ dataset }) => dataset.key === order.slice(isFalling ? 1 : 0));
  headings.forEach((heading, index) => {
    const fallsNext = index === column ? !isFalling : heading.classList.contains("number");
    const link = heading.querySelector("a");
    link.id = `${sortChoice(table)}.${heading.dataset.key}`;
    setChanges(link, { [sortChoice(table)]: `${fallsNext ? "-" : ""}${heading.dataset.key}`, ...furtherChanges });
    if (index === column) heading.setAttribute("aria-sort", isFalling ? "descending" : "ascending");
    else heading.removeAttribute("aria-sort");
  });
  const sign = isFalling ? -1 : 1;
  const asText = (a, b) => sign * collator.compare(a, b);
  const asNumbers = (a, b) => {
    const [first, second] = [parseFloat(a), parseFloat(b)];
    return Number.isNaN(first) - Number.isNaN(second) || sign * (first - second) || 0;
  };
  return { column, compare: headings[column]?.classList.contains("number") ? asNumbers : asText };
}

// The rows that each total adds up, with that total.
function blocksOf(rows) {
  const blocks = [{ rows: [], totals: [] }];
  for (const row of rows) {
    if (row.classList.contains("total")) blocks.at(-1).totals.push(row);
    else if (blocks.at(-1).totals.length) blocks.push({ rows: [row], totals: [] });
    else blocks.at(-1).rows.push(row);
  }
  return blocks;
}

// Each body is sorted by itself, so that rows with missing splits stay apart. Totals move only with their names.
// Sorting starts from the rows as they were written, so that the result depends on no earlier order.
function sortRows(table, order) {
  const { column, compare } = markOrder(table, order);
  const compareRows = (a, b) => (column < 0 ? 0 : compare(a.cells[column].dataset.value, b.cells[column].dataset.value));
  for (const body of findAll("tbody:not(.divider)", table)) {
    if (column < 0 && !body.writtenRows) continue;
    body.writtenRows ??= [...body.rows];
    const blocks = blocksOf(body.writtenRows).map(({ rows, totals }) => [...rows.sort(compareRows), ...totals]);
    if (column === 0) blocks.sort((a, b) => compareRows(a[0], b[0]));
    for (const row of blocks.flat()) body.append(row);
  }
}

export function drawOrders({ address }) {
  for (const table of findAll("table.sortable")) {
    const order = address[sortChoice(table)];
    drawIfChanged(table, [order], () => sortRows(table, order));
  }
}

// A table that is too wide is first set tighter. If it still is, each row is stacked: its name, then its cells under
// their headings. So no figure is ever cut, or scrolled away from its name.
export const isPrinting = () => document.body.classList.contains("printing");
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
  text.replaceWith(element("span", {}, joinWithSpaces(words)));
  cell.classList.add("wraps");
}

function labelCells(table) {
  const headings = headingsOf(table).map((heading) => heading.textContent);
  const rows = findAll("tbody:not(.divider) tr", table);
  headings.forEach((heading, column) => {
    const cells = rows.map((row) => row.cells[column]);
    const texts = cells.map((cell) => cell.firstChild?.textContent ?? "");
    const isLong = texts.some((text) => text.length > LONG_FIGURE) || /\S{10}/.test(heading);
    cells.forEach((cell, at) => {
      cell.dataset.label = heading;
      cell.classList.toggle("long", isLong);
      const canWrap = texts[at].length > LONG_WORD || texts[at].includes(" ");
      if (canWrap && !cell.matches(".wraps, .number")) allowWrapping(cell);
    });
  });
}

function fitTable(box) {
  box.classList.remove("tight", "stacked");
  if (!isTooWide(box)) return;
  labelCells(box.firstElementChild);
  box.classList.add("tight");
  if (isTooWide(box)) box.classList.replace("tight", "stacked");
}

// A matrix scrolls on a screen, and shrinks on paper.
function fitMatrix(box) {
  const { style } = box.firstElementChild;
  style.zoom = "";
  if (isPrinting() && isTooWide(box)) style.zoom = (0.97 * box.clientWidth) / box.scrollWidth;
}

export function fitTables() {
  for (const box of findAll(".fitted").filter((each) => !each.closest("details:not([open])"))) {
    const table = box.firstElementChild;
    drawIfChanged(table.tHead, [innerWidth, isPrinting(), table.dataset.shows], () => fitTable(box));
  }
  findAll(".matrix").forEach(fitMatrix);
}

// A browser repeats a table's head on each page of paper, so there the head holds the table's title too.
export function setPrintedTitles(isWanted) {
  for (const row of findAll(".printed-title")) row.remove();
  for (const table of isWanted ? findAll(".fitted:not(#video-table) table") : []) {
    const heading = table.closest("article, section").querySelector("h3, summary");
    const title = element("div", {}, [...heading.cloneNode(true).childNodes]);
    const cell = element("td", { colspan: headingsOf(table).length }, title);
    table.tHead.prepend(element("tr", { class: "printed-title" }, cell));
  }
}

addEventListener("resize", fitTables);
