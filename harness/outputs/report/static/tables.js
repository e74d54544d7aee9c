const collator = new Intl.Collator("en", { numeric: true });

function header(texts, isNumber) {
  const cells = texts.map((text, column) =>
    element("th", { scope: "col", class: isNumber(column) ? "number" : "" }, element("button", { type: "button" }, text)));
  return element("thead", {}, element("tr", {}, cells));
}

// Calls sort(column, direction) when a heading is chosen. Numbers first come largest first.
function onSort(head, sort) {
  [...head.rows[0].cells].forEach((heading, column) => heading.addEventListener("click", () => {
    const before = heading.getAttribute("aria-sort");
    const rising = before ? before === "descending" : !heading.classList.contains("number");
    sort(column, rising ? "ascending" : "descending");
  }));
}

// Marks the heading, and returns a function that compares two of its values. Missing values go last.
function orderBy(head, column, direction) {
  const headings = [...head.rows[0].cells];
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  if (!headings[column]) return () => 0;
  headings[column].setAttribute("aria-sort", direction);
  const sign = direction === "ascending" ? 1 : -1;
  if (!headings[column].classList.contains("number")) return (a, b) => sign * collator.compare(a, b);
  return (a, b) => {
    const [first, second] = [parseFloat(a), parseFloat(b)];
    return Number.isNaN(first) - Number.isNaN(second) || sign * (first - second) || 0;
  };
}

// The rows that each total adds up, with that total.
function blocksOf(body) {
  const blocks = [{ rows: [], totals: [] }];
  for (const row of body.rows) {
    if (row.classList.contains("total")) blocks.at(-1).totals.push(row);
    else if (blocks.at(-1).totals.length) blocks.push({ rows: [row], totals: [] });
    else blocks.at(-1).rows.push(row);
  }
  return blocks;
}

// Each body is sorted by itself, so that rows with missing splits stay apart. Totals move only with their names.
function makeSortable(table) {
  onSort(table.tHead, (column, direction) => {
    const order = orderBy(table.tHead, column, direction);
    const compare = (a, b) => order(a.cells[column].dataset.value, b.cells[column].dataset.value);
    for (const body of table.querySelectorAll("tbody:not(.divider)")) {
      const blocks = blocksOf(body).map(({ rows, totals }) => [...rows.sort(compare), ...totals]);
      if (column === 0) blocks.sort((a, b) => compare(a[0], b[0]));
      body.append(...blocks.flat());
    }
    fit(table.parentNode);
  });
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
