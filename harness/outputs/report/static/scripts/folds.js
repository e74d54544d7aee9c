// The address lists what is unfolded, as open=splits-1,audit-2. On paper, everything is.
const isUnfolded = ({ open = "" }, details) => isPrinting() || open.split(",").includes(details.dataset.fold);

function drawFolds({ address }) {
  for (const details of every("details")) details.open = isUnfolded(address, details);
}

// Not on a click, since a browser also unfolds what its own search finds.
for (const details of every("details")) {
  details.addEventListener("toggle", () => {
    if (isPrinting() || details.open === isUnfolded(readAddress(), details)) return;
    const open = every("details[open]").map(({ dataset }) => dataset.fold);
    choose(details.querySelector("summary"), { open: open.join(",") });
  });
}
