// The tables that the scripts make. A column is { key, title, isText, sortsByNumber }.
// A cell is { value, content }: what it is sorted by, and what it shows.
const textCell = (text) => ({ value: text, content: text });
const countCell = (count) => ({ value: count, content: whole(count) });
const scoreCell = (score) => ({ value: score, content: fixed(score) });

// The difference, over the two scores.
function differenceCell(ours, theirs) {
  const text = signed(ours - theirs);
  const both = element("small", { class: "both" }, `${fixed(ours)} vs\u00a0${fixed(theirs)}`);
  return { value: ours - theirs, content: [element("span", { class: text.startsWith("-") ? "worse" : "" }, text), both] };
}

const differenceNote = (ours, theirs) => `A difference is ${ours} minus ${theirs}. The two scores stand below it.`;

function tableHead(columns) {
  const headings = columns.map(({ key, title, isText, sortsByNumber }) =>
    element("th", { scope: "col", class: isText && !sortsByNumber ? "" : "number", "data-key": key }, element("a", {}, title)));
  return element("thead", {}, element("tr", {}, headings));
}

function tableRow(columns, [name, ...cells]) {
  return element("tr", {}, [
    element("th", { scope: "row", "data-value": name.value }, name.content),
    ...cells.map(({ value, content }, at) =>
      element("td", { class: columns[at + 1].isText ? "" : "number", "data-value": value }, content)),
  ]);
}

function sortableTable(columns, rows) {
  const body = element("tbody", {}, rows.map((cells) => tableRow(columns, cells)));
  return element("table", { class: "sortable" }, [tableHead(columns), body]);
}
