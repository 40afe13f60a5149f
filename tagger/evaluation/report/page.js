"use strict";

// Corpus text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const cells = data.cells.map(([gold, predicted, tokens, examples]) => ({ gold, predicted, tokens, examples }));
const cellKey = (gold, predicted) => gold * data.tags.length + predicted;
const cellAt = new Map(cells.map((cell) => [cellKey(cell.gold, cell.predicted), cell]));
const total = (some) => some.reduce((sum, cell) => sum + cell.tokens, 0);
const largest = (some) => some.reduce((best, cell) => (cell.tokens > best.tokens ? cell : best));
const commas = (count) => count.toLocaleString("en");
const brief = (count) => (count < 1000 ? String(count) : Math.round(count / 1000) + "k");
const describe = (tag) => data.meanings[tag] || data.tags[tag];

const SIZES = [25, 50, 100, 200]; // a larger table takes seconds to lay out

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

// The tags that match the search, then those they are confused with; most errors first in each.
function tagsToShow() {
  const search = byId("search").value.trim().toLowerCase();
  const everyTag = [...data.tags.keys()].sort((a, b) => data.errorsPerTag[b] - data.errorsPerTag[a]);
  const matching = new Set(everyTag.filter((tag) => data.tags[tag].toLowerCase().startsWith(search)));
  const partners = cells
    .filter((cell) => matching.has(cell.gold) !== matching.has(cell.predicted))
    .sort((a, b) => b.tokens - a.tokens)
    .flatMap((cell) => [cell.gold, cell.predicted]);
  return [...new Set([...matching, ...partners])].slice(0, Number(byId("size").value)).sort((a, b) => a - b);
}

function drawMatrix() {
  const tags = tagsToShow();
  const shown = new Set(tags);
  const visible = cells.filter((cell) => shown.has(cell.gold) && shown.has(cell.predicted));
  const worst = visible.length ? largest(visible) : null;
  const label = (tag, scope) => element("th", { scope, title: describe(tag) }, element("span", {}, data.tags[tag]));
  const row = (gold) =>
    element("tr", {}, label(gold, "row"), ...tags.map((predicted) => drawCell(gold, predicted, worst)));
  byId("matrix").replaceChildren(
    element("thead", {}, element("tr", {}, element("th", {}), ...tags.map((tag) => label(tag, "col")))),
    element("tbody", {}, ...tags.map(row)),
  );
  byId("coverage").textContent =
    `${tags.length} of ${commas(data.tags.length)} tags, with ${commas(total(visible))} of ${commas(total(cells))} errors`;
  if (!worst) byId("examples").replaceChildren(element("p", {}, "There are no errors to show."));
}

function drawCell(gold, predicted, worst) {
  if (gold === predicted) {
    const count = data.correct[gold];
    return element("td", { className: "correct", title: `${commas(count)} correct` }, brief(count));
  }
  const cell = cellAt.get(cellKey(gold, predicted));
  if (!cell) return element("td", {});

  const title = `${data.tags[gold]} tagged as ${data.tags[predicted]}: ${commas(cell.tokens)}`;
  const node = element("td", { title }, element("button", { ariaLabel: title }, brief(cell.tokens)));
  const heat = Math.log(cell.tokens) / Math.log(Math.max(worst.tokens, 10));
  node.style.background = `hsl(${28 - 22 * heat} ${90 - 15 * heat}% ${91 - 57 * heat}%)`;
  node.style.color = heat > 0.6 ? "white" : "#3b1a10";
  node.onclick = () => showExamples(cell, node);
  if (cell === worst) showExamples(cell, node);
  return node;
}

function showExamples({ gold, predicted, tokens, examples }, node) {
  document.querySelector("#matrix .chosen")?.classList.remove("chosen");
  node.classList.add("chosen");
  const code = (tag) => element("code", {}, data.tags[tag]);
  const sentence = ([before, word, after, known]) =>
    element("li", { dir: "auto" }, before, " ", element("mark", {}, word), " ", after,
      known ? "" : element("small", {}, "unknown word"));
  const meaning = data.meanings[gold] && `Gold: ${describe(gold)}. Predicted: ${describe(predicted)}. `;
  byId("examples").replaceChildren(
    element("h4", {}, code(gold), " tagged as ", code(predicted)),
    element("p", {}, meaning, `Showing ${examples.length} of ${commas(tokens)}.`),
    element("ol", {}, ...examples.map(sentence)),
  );
}

function sortBy(heading) {
  const table = heading.closest("table");
  const numeric = heading.classList.contains("number");
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
  const order = (a, b) => (numeric ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent));
  const column = heading.cellIndex;
  const rows = [...table.tBodies[0].rows].sort((a, b) => order(a.cells[column], b.cells[column]) * (descending ? -1 : 1));
  table.tBodies[0].append(...rows);
}

for (const size of SIZES) {
  const everything = size >= data.tags.length;
  byId("size").add(new Option(everything ? "all tags" : `the ${size} most confused tags`, size));
  if (everything) break;
}
byId("size").onchange = byId("search").oninput = drawMatrix;
for (const heading of document.querySelectorAll(".sortable th")) heading.onclick = () => sortBy(heading);
drawMatrix();
