// A table's order is in the address, as sort.<its place>=<a column's key>, with a minus for largest first.
const collator = new Intl.Collator("en", { numeric: true });
const sortChoice = (table) => `sort.${placeOf(table)}`;

// Marks the sorted heading, and makes each heading a link to its next order. Numbers first come largest first.
// Returns the sorted column, or -1, and a function that compares two of its values. Missing values go last.
function markOrder(table, order = "", furtherChanges = {}) {
  const headings = [...table.tHead.rows[0].cells];
  const isFalling = order.startsWith("-");
  const column = headings.findIndex(({ dataset }) => dataset.key === order.slice(isFalling ? 1 : 0));
  headings.forEach((heading, own) => {
    const fallsNext = own === column ? !isFalling : heading.classList.contains("number");
    const link = heading.querySelector("a");
    link.id = `${sortChoice(table)}.${heading.dataset.key}`;
    setChanges(link, { [sortChoice(table)]: `${fallsNext ? "-" : ""}${heading.dataset.key}`, ...furtherChanges });
    if (own === column) heading.setAttribute("aria-sort", isFalling ? "descending" : "ascending");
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
  for (const body of every("tbody:not(.divider)", table)) {
    if (column < 0 && !body.writtenRows) continue;
    body.writtenRows ??= [...body.rows];
    const blocks = blocksOf(body.writtenRows).map(({ rows, totals }) => [...rows.sort(compareRows), ...totals]);
    if (column === 0) blocks.sort((a, b) => compareRows(a[0], b[0]));
    for (const row of blocks.flat()) body.append(row);
  }
}

function drawOrders({ address }) {
  for (const table of every("table.sortable")) {
    const order = address[sortChoice(table)];
    redraw(table, [order], () => sortRows(table, order));
  }
}
