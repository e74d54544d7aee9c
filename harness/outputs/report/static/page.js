// Names reach the page only as text nodes and attribute values, never as markup.
const byId = (id) => document.getElementById(id);
const parsed = (script) => JSON.parse(script.textContent);
const settings = parsed(byId("settings"));
const fixed = (value) => (value === null ? "–" : value.toFixed(settings.decimals));
const whole = (value) => Math.round(value).toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;

// An entry is one model on one dataset.
const datasets = [...document.querySelectorAll(".dataset")].map((holder) => {
  const [dataset, ...models] = [...holder.children].map(parsed);
  dataset.entries = models.map((model) => (
    { dataset, model, key: `${dataset.name}/${model.name}`, title: `${model.title} on ${dataset.title}` }));
  return dataset;
});
const entries = datasets.flatMap((dataset) => dataset.entries);
const entryOf = (key) => entries.find((entry) => entry.key === key) ?? entries[0];

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of [children].flat()) node.append(child);
  return node;
}

function element(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

function offerModels(select, onChange) {
  entries.forEach((entry, index) => select.add(new Option(entry.title, index)));
  select.addEventListener("change", () => onChange(entries[select.value]));
}

// About `count` round numbers from low to high, at least `finest` apart.
function ticks(low, high, count, finest) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) values.push(+(index * step).toPrecision(12));
  return values;
}
