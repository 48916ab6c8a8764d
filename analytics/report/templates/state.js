// What the reader has chosen. It lives in the address, so Back, reloading and links all keep it.
const { labels, leaders } = JSON.parse(document.getElementById("page-data").textContent);
const ranking = labels.map((label) => label.trim());
const listeners = [];
let state = readAddress();

function readAddress() {
  const given = new URLSearchParams(location.search);
  const algorithm = given.get("algorithm");
  return {
    ...Object.fromEntries(given),
    algorithm: ranking.includes(algorithm) ? algorithm : "",
    hidden: new Set(given.getAll("hide")),
  };
}

function choose(changes) {
  const given = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    given.delete(name);
    for (const each of [value].flat().filter(Boolean)) given.append(name, each);
  }
  history.pushState(null, "", `${location.pathname}${given.size ? "?" : ""}${given}${location.hash}`);
  update();
}

function update() {
  state = readAddress();
  for (const select of document.querySelectorAll("select[name]")) {
    select.value = state[select.name] ?? "";
    if (select.selectedIndex < 0) select.selectedIndex = 0;
  }
  for (const box of document.querySelectorAll("#filter input")) box.checked = !state.hidden.has(box.value);
  listeners.forEach((listener) => listener());
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, row) =>
    Object.fromEntries(names.map((name) => [name, columns[name][row]])));
}

function hideUnchecked() {
  choose({ hide: [...document.querySelectorAll("#filter input:not(:checked)")].map((box) => box.value) });
}

addEventListener("popstate", update);
addEventListener("pageshow", update);
document.addEventListener("change", ({ target }) => {
  if (target.matches("select[name]")) choose({ [target.name]: target.value });
  if (target.matches("#filter input")) hideUnchecked();
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-choose]");
  if (button) choose(JSON.parse(button.dataset.choose));
  if (!target.matches("#filter button")) return;
  const own = [...target.closest("fieldset, form").querySelectorAll("input")];
  const on = target.value === "set" ? !own.every((box) => box.checked) : target.value === "all";
  own.forEach((box) => { box.checked = on; });
  hideUnchecked();
});
