// Tables follow the filter and the chosen algorithm, and sort by the column in `sort_<their id>`.
function sortTable(table) {
  const given = state[`sort_${table.dataset.name}`] ?? "";
  const [column, sign] = [Math.abs(Number(given)) - 1, given.startsWith("-") ? -1 : 1];
  const rows = table.unsorted ??= [...table.tBodies[0].rows];
  [...table.tHead.rows[0].cells].forEach((cell, at) => {
    const next = at === column && sign > 0 ? -(at + 1) : at + 1;
    cell.firstElementChild.dataset.choose = JSON.stringify({ [`sort_${table.dataset.name}`]: String(next) });
    cell.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending";
  });
  const valueOf = (row) => row.cells[column]?.dataset.value ?? row.cells[column]?.textContent ?? "";
  const asNumber = (text) => Number(text.replace("inf", "Infinity"));
  const compare = (a, b) => {
    if (a === "" || b === "") return (a === "") - (b === "");
    const difference = a === b ? 0 : asNumber(a) - asNumber(b);
    return sign * (Number.isNaN(difference) ? a.localeCompare(b, "en", { numeric: true }) : difference);
  };
  table.tBodies[0].append(...[...rows].sort((a, b) => compare(valueOf(a), valueOf(b))));
}

function updateTables() {
  document.querySelectorAll("table[data-name]").forEach(sortTable);
  for (const row of document.querySelectorAll("tr[data-problem]")) row.hidden = state.hidden.has(row.dataset.problem);
  for (const row of document.querySelectorAll("tr[data-algorithm]")) {
    row.classList.toggle("chosen", row.dataset.algorithm === state.algorithm);
  }
}
