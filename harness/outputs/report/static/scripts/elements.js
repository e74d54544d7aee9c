// Making and replacing parts of the page. Names reach it only as text and attribute values, never as markup.
export const byId = (id) => document.getElementById(id);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

function withContent(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of [children].flat()) node.append(child);
  return node;
}

export function element(tag, attributes = {}, children = []) {
  return withContent(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, children = []) {
  return withContent(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const joinWithSpaces = (parts) => parts.flatMap((part) => [" ", part]).slice(1);

// Calls drawPart unless the node already shows these inputs, so that a key in the search redraws only the list.
export function drawIfChanged(node, inputs, drawPart) {
  const wanted = JSON.stringify(inputs);
  if (node.dataset.shows !== wanted) drawPart();
  node.dataset.shows = wanted;
}
