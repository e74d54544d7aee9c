// The page takes the paper's width before it is printed, since tables can be measured only then.
const isPrinting = () => document.body.classList.contains("printing");

function setPrinting(printing) {
  document.body.classList.toggle("printing", printing);
  draw(readAddress());
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", (event) => setPrinting(event.matches));
