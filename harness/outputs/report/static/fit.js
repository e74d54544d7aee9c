// A table that is too wide is first set tighter. If it still is, each row is stacked: its name, then its cells under
// their headings. So no figure is ever cut, or scrolled away from its name.
const isTooWide = (box) => box.scrollWidth > box.clientWidth;
const LONG_CELL = 6; // characters that fit one place of a stacked row

function labelCells(table) {
  const headings = [...table.tHead.rows[0].cells].map((heading) => heading.textContent);
  const rows = [...table.querySelectorAll("tbody:not(.divider) tr")];
  headings.forEach((heading, column) => {
    const cells = rows.map((row) => row.cells[column]);
    const longest = cells.reduce((most, cell) => Math.max(most, cell.firstChild?.textContent.length ?? 0), 0);
    for (const cell of cells) {
      cell.dataset.label = heading;
      cell.classList.toggle("long", longest > LONG_CELL);
    }
  });
}

function fit(box) {
  box.classList.remove("tight", "stacked");
  if (isTooWide(box)) box.classList.add("tight");
  if (isTooWide(box)) {
    box.classList.replace("tight", "stacked");
    labelCells(box.querySelector("table"));
  }
}

const fitAll = () => document.querySelectorAll(".fitted").forEach(fit);

// The page takes the paper's width before it is printed, since tables can be measured only then.
let openedToPrint = [];

function setForPrint(isPrinting) {
  if (document.body.classList.contains("printing") === isPrinting) return;
  document.body.classList.toggle("printing", isPrinting);
  if (isPrinting) openedToPrint = [...document.querySelectorAll("details:not([open])")];
  for (const details of openedToPrint) details.open = isPrinting;
  const confusion = byId("confusion");
  const matrix = confusion.querySelector("table");
  matrix.style.zoom = isPrinting && isTooWide(confusion) ? (0.97 * confusion.clientWidth) / confusion.scrollWidth : "";
  fitAll();
}

let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth) fitAll();
  fittedWidth = innerWidth;
});
addEventListener("beforeprint", () => setForPrint(true));
addEventListener("afterprint", () => setForPrint(false));
matchMedia("print").addEventListener("change", (event) => setForPrint(event.matches));
for (const details of document.querySelectorAll("details")) {
  details.addEventListener("toggle", () => fit(details.querySelector(".fitted")));
}
fitAll();
