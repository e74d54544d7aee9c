// Numbers and lists, written as Python writes them in the other tables. A missing score is NaN.
const NO_VALUE = "–";

function fixed(value) {
  if (Number.isNaN(value)) return NO_VALUE;
  const text = (Math.abs(value) + settings.roundingSlack).toFixed(settings.decimals);
  return value < 0 && Number(text) ? `-${text}` : text;
}

const signed = (value) => (Number(fixed(value)) > 0 ? `+${fixed(value)}` : fixed(value));
const whole = (value) => Math.round(value).toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;
const inProse = (words) => new Intl.ListFormat("en-GB").format(words);
const splitsInProse = (names) => `${names.length > 1 ? "splits" : "split"} ${inProse(names)}`;
const sentences = (...all) => all.filter(Boolean).join(" ");

// About `count` round numbers from low to high, at least `finest` apart.
function ticks(low, high, count, finest) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) values.push(+(index * step).toPrecision(12));
  return values;
}
