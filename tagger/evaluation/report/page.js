"use strict";

// Corpus text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
// The cells with errors, commonest first.
const cells = data.cells.map(([gold, predicted, tokens, examples]) => ({ gold, predicted, tokens, examples }));
const cellKey = (gold, predicted) => gold * data.tags.length + predicted;
const cellAt = new Map(cells.map((cell) => [cellKey(cell.gold, cell.predicted), cell]));
const total = (some) => some.reduce((sum, cell) => sum + cell.tokens, 0);
const commas = (count) => count.toLocaleString("en");
const brief = (count) => (count < 1000 ? String(count) : Math.round(count / 1000) + "k");
const describe = (tag) => data.meanings[tag] || data.tags[tag];

const SIZES = [25, 50, 100, 200]; // A larger table takes seconds to lay out.
const LISTED = 12;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

const code = (tag) => element("code", {}, data.tags[tag]);

// NN finds that tag alone, though others begin with it. Most errors come first.
function tagsMatching(search) {
  const everyTag = [...data.tags.keys()].sort((a, b) => data.errorsPerTag[b] - data.errorsPerTag[a]);
  const tests = [
    (name) => name === search,
    (name) => name.toLowerCase() === search.toLowerCase(),
    (name) => name.toLowerCase().startsWith(search.toLowerCase()),
  ];
  return tests.map((test) => everyTag.filter((tag) => test(data.tags[tag]))).find((tags) => tags.length) ?? [];
}

function draw() {
  const search = byId("search").value.trim();
  const matching = new Set(tagsMatching(search));
  const wanted = cells.filter((cell) => matching.has(cell.gold) || matching.has(cell.predicted));
  const confused = wanted.flatMap((cell) => [cell.gold, cell.predicted]);
  const tags = [...new Set(search ? [...confused, ...matching] : matching)].slice(0, Number(byId("size").value));
  drawMatrix(tags.sort((a, b) => a - b), new Set(wanted));
  byId("worst").replaceChildren(...wanted.slice(0, LISTED).map((cell) => drawListed(cell, wanted[0])));
  byId("worst-count").textContent =
    wanted.length > LISTED ? `Showing the top ${LISTED} of ${commas(wanted.length)} kinds of error.` : "";
  drawScores(search ? matching : new Set());

  if (wanted.length) return showExamples(wanted[0]);
  let message = "There are no errors.";
  if (search) message = matching.size ? "There are no errors with this tag." : `There is no such tag: ${search}`;
  byId("examples").replaceChildren(element("p", {}, message));
}

// The scores of the tags that a search found are marked in the table of tags, and copied beside the search.
function drawScores(found) {
  const table = byId("tags");
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) row.classList.toggle("found", found.has(Number(row.dataset.tag)));
  const marked = rows.filter((row) => row.classList.contains("found"));
  const copies = marked.map((row) => row.cloneNode(true));
  byId("found").hidden = !marked.length;
  byId("found").querySelector("table").replaceChildren(table.tHead.cloneNode(true), element("tbody", {}, ...copies));
  if (marked.length) table.parentElement.scrollTop = marked[0].offsetTop - table.tHead.offsetHeight;
}

function openTag(tag) {
  byId("search").value = data.tags[tag];
  draw();
  byId("worst").querySelector("button")?.focus({ preventScroll: true });
  byId("confusions").scrollIntoView();
}

// On a narrow screen the sentences are far below the list and the matrix.
function openCell(cell) {
  showExamples(cell);
  byId("examples").scrollIntoView({ block: "nearest" });
}

function drawListed(cell, worst) {
  const count = element("b", {}, commas(cell.tokens));
  const button = element("button", {}, count, " ", code(cell.gold), " → ", code(cell.predicted));
  button.dataset.cell = cellKey(cell.gold, cell.predicted);
  button.style.setProperty("--share", `${(100 * cell.tokens) / worst.tokens}%`);
  button.onclick = () => openCell(cell);
  return element("li", {}, button);
}

function drawMatrix(tags, wanted) {
  const shown = new Set(tags);
  const visible = [...wanted].filter((cell) => shown.has(cell.gold) && shown.has(cell.predicted));
  const label = (tag, scope) => element("th", { scope, title: describe(tag) }, element("span", {}, data.tags[tag]));
  const row = (gold) =>
    element("tr", {}, label(gold, "row"), ...tags.map((predicted) => drawCell(gold, predicted, wanted)));
  const matrix = byId("matrix");
  matrix.style.setProperty("--columns", tags.length);
  matrix.replaceChildren(
    element("thead", {}, element("tr", {}, element("th", {}), ...tags.map((tag) => label(tag, "col")))),
    element("tbody", {}, ...tags.map(row)),
  );
  // The Tab key stops once in the matrix, and the arrow keys go on from there.
  matrix.querySelector("[tabindex]")?.setAttribute("tabindex", 0);
  byId("coverage").textContent =
    `${tags.length} of ${commas(data.tags.length)} tags, with ${commas(total(visible))} of ${commas(total(cells))} errors`;
}

function drawCell(gold, predicted, wanted) {
  if (gold === predicted) {
    const count = data.correct[gold];
    return element("td", { className: "correct", title: `${commas(count)} correct`, tabIndex: -1 }, brief(count));
  }
  const cell = cellAt.get(cellKey(gold, predicted));
  if (!cell) return element("td", { tabIndex: -1 });

  const title = `${data.tags[gold]} tagged as ${data.tags[predicted]}: ${commas(cell.tokens)}`;
  const button = element("button", { ariaLabel: title, tabIndex: -1 }, brief(cell.tokens));
  button.dataset.cell = cellKey(gold, predicted);
  // A click that the keyboard made has no count of clicks, and must leave the matrix in view.
  button.onclick = (event) => (event.detail ? openCell(cell) : showExamples(cell));
  const heat = Math.log(cell.tokens) / Math.log(Math.max(cells[0].tokens, 10));
  const node = element("td", { title, className: wanted.has(cell) ? "error" : "other" }, button);
  // The middle of the scale is left out, because neither dark nor light text is legible on it.
  const isHot = heat > 0.6;
  node.style.setProperty("--heat", isHot ? 0.5 + 0.5 * heat : 0.7 * heat);
  node.classList.toggle("hot", isHot);
  return node;
}

function moveFocus(event) {
  const from = event.target.closest("td");
  if (!from || !(event.key in STEPS) || event.altKey) return;
  event.preventDefault();
  const [down, right] = STEPS[event.key];
  const to = byId("matrix").rows[from.parentElement.rowIndex + down]?.cells[from.cellIndex + right];
  if (to?.tagName !== "TD") return;
  const target = to.querySelector("button") ?? to;
  byId("matrix").querySelector("[tabindex='0']").tabIndex = -1;
  target.tabIndex = 0;
  target.focus();
  target.click();
}

function showExamples({ gold, predicted, tokens, examples }) {
  for (const button of document.querySelectorAll("[data-cell]")) {
    button.classList.toggle("chosen", Number(button.dataset.cell) === cellKey(gold, predicted));
  }
  const sentence = ([before, word, after, known]) =>
    element("li", { dir: "auto" }, before, " ", element("mark", {}, word), " ", after,
      known ? "" : element("small", {}, "unknown word"));
  const meaning = data.meanings[gold] && `Gold: ${describe(gold)}. Predicted: ${describe(predicted)}. `;
  byId("examples").replaceChildren(
    element("h4", {}, code(gold), " tagged as ", code(predicted)),
    element("p", {}, meaning, `Showing ${examples.length} of ${commas(tokens)}.`),
    element("ol", { className: "sentences" }, ...examples.map(sentence)),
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
  // A row without a value goes last, in either direction.
  const lacksValue = (row) => row.cells[column].dataset.value === "";
  table.tBodies[0].append(...rows.filter((row) => !lacksValue(row)), ...rows.filter(lacksValue));
  table.parentElement.scrollTop = 0;
}

for (const size of SIZES) {
  const everything = size >= data.tags.length;
  byId("size").add(new Option(everything ? "all tags" : `the ${size} most confused tags`, size));
  if (everything) break;
}
byId("size").onchange = byId("search").oninput = draw;
byId("matrix").onkeydown = moveFocus;
document.onclick = ({ target }) => {
  if (target.closest(".sortable th")) sortBy(target.closest("th"));
  if (target.closest("button.tag")) openTag(Number(target.closest("tr").dataset.tag));
  // Opening one list of sentences closes another, which may move it out of view.
  const details = target.closest("summary")?.parentElement;
  if (details) requestAnimationFrame(() => details.scrollIntoView({ block: "nearest" }));
};
draw();
