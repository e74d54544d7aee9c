// The address is the whole view, and nothing else holds a choice. It names a place in the page, and then the choices:
//   #open-video?model=gtea/ours&versus=base&video=S1_Tea_C1&split=1&sort.videos=-edit&open=splits-1
function readAddress() {
  const [, place, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  return { ...Object.fromEntries(new URLSearchParams(query)), place };
}

// A choice with an empty value is left out.
function writeAddress({ place, ...choices }) {
  const query = String(new URLSearchParams(Object.entries(choices).filter(([, value]) => value)));
  return `#${place}${query && "?"}${query.replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

// The section, table or open video that holds a node, as the address names it.
const placeOf = (node) => node.closest("article, section")?.id ?? "";
const placeNamed = (name) => every("article, section").find(({ id }) => id === name);
