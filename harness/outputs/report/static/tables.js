// Names reach the page only as text nodes and attribute values, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const collator = new Intl.Collator("en", { numeric: true });
const fixed = (value) => (value === null ? "–" : value.toFixed(data.decimals));
const whole = (value) => Math.round(value).toLocaleString("en");
const entries = data.datasets.flatMap((dataset) => dataset.models.map((model) => ({ dataset, model })));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of [children].flat()) node.append(child);
  return node;
}

function element(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

function offerModels(select, onChange) {
  entries.forEach(({ dataset, model }, index) => select.add(new Option(`${model.title} on ${dataset.title}`, index)));
  select.addEventListener("change", () => onChange(entries[select.value]));
  onChange(entries[0]);
}

function header(texts, isNumber) {
  const cells = texts.map((text, column) =>
    element("th", { scope: "col", class: isNumber(column) ? "number" : "" }, element("button", { type: "button" }, text)));
  return element("thead", {}, element("tr", {}, cells));
}

// Calls sort(column, order) when a heading is chosen, where order compares two values. Missing values go last.
function onSort(head, sort) {
  const headings = [...head.rows[0].cells];
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const isNumber = heading.classList.contains("number");
    const before = heading.getAttribute("aria-sort");
    const rising = before ? before === "descending" : !isNumber;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
    const sign = rising ? 1 : -1;
    sort(column, (a, b) => {
      if (!isNumber) return sign * collator.compare(a, b);
      const [first, second] = [parseFloat(a), parseFloat(b)];
      return Number.isNaN(first) - Number.isNaN(second) || sign * (first - second) || 0;
    });
  }));
}

// Each body is sorted by itself, so that rows with missing splits stay apart.
function makeSortable(table) {
  onSort(table.tHead, (column, order) => {
    for (const body of table.querySelectorAll("tbody:not(.divider)")) {
      const value = (row) => row.cells[column].dataset.value;
      body.append(...[...body.rows].sort((a, b) => order(value(a), value(b))));
    }
  });
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
