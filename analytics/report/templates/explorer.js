// The table of algorithms by problems, the chosen algorithm's problems, and the chosen problem's plots.
const results = JSON.parse(document.getElementById("results-data").textContent);
const cellsOf = ranking.map(() => []);
for (const cell of rowsOf(results.cells)) cellsOf[cell.row][cell.column] = cell;
const loaded = [];
const NAMED_PROBLEMS = 5;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function chooser(text, changes) {
  const button = element("button", text, { type: "button" });
  button.dataset.choose = JSON.stringify(changes);
  return button;
}

function chosenProblem() {
  return Math.max(0, results.problems.findIndex(({ key }) => key === state.problem));
}

function shade(rank) {
  const share = (rank - 1) / Math.max(1, ranking.length - 1);
  return share < 0.5 ? `rgb(86 180 233 / ${0.7 - 1.4 * share})` : `rgb(230 159 0 / ${1.4 * share - 0.7})`;
}

function resultCell(cell, statistic) {
  const value = cell?.[statistic] ?? "";
  const isPlain = statistic === "rank" || !Number.isFinite(Number(value)) || Number(value) === 0;
  const td = element("td", value === "" ? "" : isPlain ? String(Number(value) || value).replace(/^0\.0$/, "0") : Number(value).toExponential(2), { className: "n" });
  td.dataset.value = value;
  if (cell?.rank) td.style.background = shade(cell.rank);
  return td;
}

function buildTable() {
  const table = document.querySelector("#by-problem table");
  const { set } = results.problems[chosenProblem()];
  const statistic = document.querySelector("select[name=show]").value || "mean";
  const columns = results.problems.flatMap((p, at) => (p.set === set && !state.hidden.has(p.key) ? [at] : []));
  const wanted = JSON.stringify([columns, statistic]);
  if (table.wanted === wanted) return;
  Object.assign(table, { wanted, unsorted: undefined });
  table.caption.textContent = set;
  const titles = ["algorithm", "mean rank", ...columns.map((at) => results.problems[at].short)];
  table.tHead.rows[0].replaceChildren(...titles.map((title, at) => {
    const th = element("th", "", { className: at ? "n" : "", scope: "col" });
    th.append(element("button", title, { type: "button" }));
    return th;
  }));
  table.tBodies[0].replaceChildren(...ranking.map((label, at) => {
    const [row, name] = [element("tr", ""), element("th", "", { scope: "row" })];
    const meanRank = element("td", results.meanRanks[at]?.toFixed(2) ?? "", { className: "n" });
    row.dataset.algorithm = label;
    name.append(chooser(label, { algorithm: label }));
    row.append(name, meanRank, ...columns.map((column) => resultCell(cellsOf[at][column], statistic)));
    return row;
  }));
}

function describeAlgorithm() {
  const at = ranking.indexOf(state.algorithm);
  const card = document.getElementById("chosen-algorithm");
  card.hidden = at < 0;
  if (at < 0) return;
  const ranked = cellsOf[at].filter((cell) => cell.rank).sort((a, b) => a.rank - b.rank);
  const count = Math.min(NAMED_PROBLEMS, Math.ceil(ranked.length / 2));
  card.querySelector("h3").textContent = state.algorithm;
  for (const [name, cells] of [["best", ranked.slice(0, count)], ["worst", ranked.slice(count).reverse().slice(0, count)]]) {
    card.querySelector(`.${name}`).replaceChildren(...cells.map(({ column, rank }) => {
      const [item, { key }] = [element("li", ""), results.problems[column]];
      item.append(chooser(key, { problem: key }), `: rank ${rank} of ${ranking.length}`);
      return item;
    }));
  }
}

function showProblem() {
  const at = chosenProblem();
  document.querySelector("#chosen-problem h3").textContent = results.problems[at].key;
  if (loaded[at] === undefined) {
    loaded[at] = null;
    document.head.append(element("script", "", { src: `problem-${at}.js` }));
  }
  for (const chart of loaded[at] ? document.querySelectorAll("#chosen-problem .chart") : []) {
    Object.assign(chart, { problem: at, rows: rowsOf(loaded[at][chart.dataset.kind] ?? {}) });
    watcher.observe(chart);
    if (nearby.has(chart)) refresh(chart);
  }
}

window.problemLoaded = (at, rows) => {
  loaded[at] = rows;
  showProblem();
};
listeners.push(buildTable, describeAlgorithm, showProblem);
