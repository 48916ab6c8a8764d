// A figure is its SVG file until it nears the screen. Then Vega draws it again, for this width and
// this choice, with tooltips.
const CANVAS_ROWS = 8000;
const PROBLEM_FIELDS = ["problem", "other_problem"];
const ALGORITHM_FIELDS = ["algorithm", "rival"];
const nearby = new Set();

function* partsOf(value) {
  if (value === null || typeof value !== "object") return;
  if (!Array.isArray(value)) yield value;
  for (const inner of Object.values(value)) yield* partsOf(inner);
}

// Keep the rows, and the places on the axes and in the legends, whose fields pass a test.
function keep(spec, rows, fields, isKept) {
  for (const { field, scale } of partsOf(spec)) {
    if (!fields.includes(field) || !Array.isArray(scale?.domain)) continue;
    const kept = scale.domain.map((name) => isKept(name.trim()));
    scale.domain = scale.domain.filter((_, at) => kept[at]);
    if (scale.range) scale.range = scale.range.filter((_, at) => kept[at]);
  }
  return rows.filter((row) => fields.every((field) => row[field] == null || isKept(row[field].trim())));
}

function highlight(spec, chosen) {
  for (const { mark, encoding } of partsOf(spec)) {
    if (!mark || ![encoding ?? {}].flatMap(Object.values).flat().some((c) => c?.field === "algorithm")) continue;
    const test = { field: "algorithm", equal: chosen };
    encoding.opacity = { condition: { test, value: 1 }, value: mark.type === "text" ? 0.7 : 0.35 };
    if (mark.type !== "line") continue;
    delete mark.strokeWidth;
    encoding.size = { condition: { test, value: 3 }, value: 1 };
  }
}

// Fewer panels and legend columns side by side, and narrower plots, where there is little room.
function fit(spec, room) {
  const longest = Math.max(0, ...ranking.slice(0, leaders).map((label) => label.length));
  const parts = [...partsOf(spec)];
  const beside = parts.some((part) => part.y?.field === "algorithm") ? 20 + 6.5 * longest : 70;
  for (const part of parts) {
    if (typeof part.width === "number" && part.mark?.type !== "image") {
      part.width = Math.min(part.width, Math.max(170, room - beside - 20));
    }
    if (part.legend && (room < 620 || part.legend.orient === "top")) {
      const entry = part.field === "algorithm" ? 45 + 6.5 * longest : 95;
      Object.assign(part.legend, { orient: "top", columns: Math.max(1, Math.floor((room - 60) / entry)) });
      if (part.type === "nominal") part.legend.direction = "horizontal";
    }
  }
  const panel = parts.find((part) => typeof part.width === "number")?.width;
  if (spec.facet) spec.columns = Math.max(1, Math.min(spec.columns, Math.floor((room - beside) / ((panel ?? 150) + 36))));
}

async function render(chart) {
  const { spec, columns } = JSON.parse(chart.nextElementSibling.textContent);
  let rows = chart.rows ?? rowsOf(columns);
  const isInline = rows.length === 0 && !chart.rows;
  if ("filtered" in chart.dataset) rows = keep(spec, rows, PROBLEM_FIELDS, (key) => !state.hidden.has(key));
  const shown = new Set([...ranking.slice(0, leaders), state.algorithm]);
  if (ranking.length > leaders) rows = keep(spec, rows, ALGORITHM_FIELDS, (label) => shown.has(label));
  chart.embedded?.finalize();
  if (rows.length === 0 && !isInline) {
    chart.textContent = chart.dataset.empty ?? "None of this figure's problems is selected.";
    return;
  }
  if (state.algorithm) highlight(spec, labels[ranking.indexOf(state.algorithm)]);
  fit(spec, chart.clientWidth);
  spec.datasets = { ...spec.datasets, rows };
  // Holding the height keeps the page from jumping while the figure is drawn.
  chart.style.minHeight = `${chart.offsetHeight}px`;
  const renderer = rows.length > CANVAS_ROWS ? "canvas" : "svg";
  chart.embedded = await vegaEmbed(chart, spec, { actions: false, renderer, defaultStyle: false });
  chart.style.minHeight = "";
  chart.embedded.view.addEventListener("click", (_, item) => chooseFrom(item?.datum ?? {}));
  for (const text of chart.querySelectorAll("text")) {
    if (state.algorithm && text.textContent === state.algorithm) text.classList.add("chosen");
  }
}

function chooseFrom({ algorithm, problem }) {
  if (ranking.includes(algorithm?.trim())) choose({ algorithm: algorithm.trim(), ...(problem && { problem }) });
}

function refresh(chart) {
  const hidden = "filtered" in chart.dataset ? [...state.hidden] : [];
  const wanted = JSON.stringify([hidden, state.algorithm, chart.clientWidth >> 5, chart.problem]);
  if (chart.wanted === wanted) return;
  chart.wanted = wanted;
  delete chart.dataset.drawn;
  // One drawing at a time for each figure, and only of the latest choice.
  chart.queue = Promise.resolve(chart.queue).then(async () => {
    if (chart.wanted === wanted) await render(chart);
    if (chart.wanted === wanted) chart.dataset.drawn = "";
  });
}

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) nearby.add(target);
    else nearby.delete(target);
  }
  nearby.forEach(refresh);
}, { rootMargin: "200px" });
document.querySelectorAll("details .chart").forEach((chart) => watcher.observe(chart));
addEventListener("resize", () => nearby.forEach(refresh));
listeners.push(() => nearby.forEach(refresh));
