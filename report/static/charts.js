// Charts. Those with axes are drawn with Observable Plot. Shapes and words carry what colours do.
const [BLUE, RED, GREY, INK] = ["#2563a8", "#b3261e", "#77828f", "#1c2430"];
const MOST_TICKS = 4;
const MOST_CLASSES = 20;
const MOST_MARKS = 60;

// For the ticks of an axis. Long names often differ only at the end.
const short = (name) => (name.length <= 20 ? name : `${name.slice(0, 9)}…${name.slice(-10)}`);

function chart(description, options) {
  const width = isPrinting ? 330 : Math.min(document.documentElement.clientWidth - 58, 520);
  const style = { fontSize: "11px", fontFamily: "inherit", overflow: "visible" };
  return element("div", { class: "chart" }, Plot.plot({ width, style, ariaLabel: description, ...options }));
}

function limitLine(limit, text) {
  return limit == null ? [] : [
    Plot.ruleY([limit], { stroke: INK, strokeDasharray: "4 4" }),
    Plot.text([limit], { y: Plot.identity, text: () => text, frameAnchor: "left", dy: -8, dx: 2, stroke: "white", fill: INK }),
  ];
}

function periodAxis(periods) {
  const step = Math.ceil(periods.length / MOST_TICKS);
  const ticks = periods.filter((_, place) => (periods.length - 1 - place) % step === 0);
  return { type: "point", domain: periods, ticks, tickFormat: short, label: null };
}

function trendChart(title, periods, series, limit, alerted = []) {
  const at = { x: "period", y: "value" };
  const alerts = series.filter((row) => alerted.includes(row.period));
  const tip = (row) => `${row.period}: ${score(row.value)} ${range(row.ci_low, row.ci_high)}`;
  return chart(`${title} by period`, {
    height: 160, x: periodAxis(periods), y: { grid: true, label: null, ticks: 4 },
    marks: [
      Plot.areaY(series, { x: "period", y1: "ci_low", y2: "ci_high", fill: BLUE, fillOpacity: 0.15 }),
      Plot.line(series, { ...at, stroke: BLUE }),
      Plot.dot(series, { ...at, fill: BLUE, r: series.length < 40 ? 3 : 1, title: tip }),
      Plot.dot(alerts, { ...at, fill: RED, symbol: "diamond", r: 6, title: (row) => `Alert. ${tip(row)}`, className: "alerts" }),
      limitLine(limit, `limit ${limit}`),
    ],
  });
}

// Rows of {name, value, low, high, isMarked}: a dot with its range for each. A name may be a link, and is never cut.
function intervalChart(title, allRows, { format = score, rule, most = MOST_MARKS } = {}) {
  const measured = allRows.filter((row) => row.value != null);
  const rows = measured.slice(0, most);
  const ends = rows.flatMap((row) => [row.value, row.low, row.high, rule, format === percent ? 0 : null]);
  const x = d3.scaleLinear(d3.extent(ends), [3, 97]);
  const mark = (kind, from, to = from) => from != null && to != null && element("i", { class: kind, style: `left: ${x(from)}%; width: ${x(to) - x(from)}%` });
  const line = (row) => element("div", { role: "listitem" },
    element("span", null, row.name),
    element("span", { class: "track", "aria-hidden": "true" }, mark("rule", rule), mark("band", row.low, row.high), mark(row.isMarked ? "dot marked" : "dot", row.value)),
    element("span", { class: "number" }, format(row.value), " ", rangeNote(row.low, row.high, format)));
  return rows.length > 0 && [
    element("div", { class: "ranges", role: "list", "aria-label": title }, rows.map(line)),
    measured.length > most && note(`These are the first ${most} of ${count(measured.length)}.`),
  ];
}

const withInterval = (name) => (row) => ({ name: name(row), value: row.value, low: row.ci_low, high: row.ci_high, isMarked: row.is_different });

// `leadsTo` may give the address of the tasks behind a cell.
function matrixChart(cells, reference, assigned, leadsTo) {
  const totals = d3.rollup(cells, (own) => d3.sum(own, (cell) => cell.n), (cell) => cell.reference_label);
  const misses = d3.rollup(cells, (own) => d3.sum(own, (cell) => cell.n * (cell.assigned_label !== cell.reference_label)), (cell) => cell.reference_label);
  const all = d3.sort(new Set(cells.flatMap((cell) => [cell.reference_label, cell.assigned_label])), (label) => -(misses.get(label) ?? 0));
  const labels = all.slice(0, MOST_CLASSES).sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  const found = d3.index(cells, (cell) => cell.reference_label, (cell) => cell.assigned_label);
  const cell = (due, given) => {
    const n = found.get(due)?.get(given)?.n;
    const href = n && due !== given && leadsTo?.(due, given);
    const title = n && `${due} as ${given}: ${count(n)}`;
    return element("td", { title, style: n && `background: rgb(37 99 168 / ${(0.4 * n) / totals.get(due)})` }, n && (href ? element("a", { href, "aria-label": title }, count(n)) : count(n)));
  };
  return [
    note(`Each row is one ${reference.toLowerCase()}, and each column one ${assigned.toLowerCase()}.`),
    element("div", { class: "matrix" }, element("table", null,
      element("tr", null, element("td"), labels.map((label) => element("th", { scope: "col" }, label))),
      labels.map((due) => element("tr", null, element("th", { scope: "row" }, due), labels.map((given) => cell(due, given)))))),
    all.length > labels.length && note(`These are the ${labels.length} of ${count(all.length)} labels that are missed most often.`),
  ];
}

// A square for each period or build, the oldest first.
function statusStrip(rows, name) {
  return element("p", { class: "strip" }, rows.slice(-MOST_MARKS).map((row) => {
    const [tone, text] = RESULTS[row.status];
    return element("span", { class: tone, role: "img", title: `${name(row)}: ${text}`, "aria-label": `${name(row)}: ${text}` }, SIGNS[tone]);
  }));
}

function barChart(title, rows) {
  const names = rows.map((row) => row.point);
  return chart(title, {
    height: 170, marginLeft: 52, y: { grid: true, label: "Votes", ticks: 4 },
    x: { type: "band", domain: names, label: title, ticks: names.filter((_, place) => place % Math.ceil(names.length / 7) === 0), tickFormat: short },
    marks: [Plot.barY(rows, { x: "point", y: "n", fill: BLUE, title: (row) => `${row.point}: ${count(row.n)}` })],
  });
}

function workerChart(workers, x, y) {
  const actions = Object.entries({ keep: [BLUE, "circle"], needs_evidence: [GREY, "square"], retrain: ["#9a6400", "triangle"], remove: [RED, "times"] });
  return [
    note("One mark a worker: ○ keep, □ needs evidence, △ retrain, × remove."),
    chart(`${y[0]} against ${x[0]}`, {
      height: 260, marginBottom: 38, x: { label: x[0], grid: true, ticks: 5, inset: 8, tickFormat: count }, y: { label: y[0], grid: true, ticks: 5, inset: 8 },
      marks: actions.map(([action, [stroke, symbol]]) =>
        Plot.dot(where(workers, { action }), { x: x[1], y: y[1], stroke, symbol, r: workers.length > 300 ? 2 : 4, title: "worker_id" })),
    }),
  ];
}

function overlapChart(plan, today) {
  const [{ target_accuracy: target, votes_needed: needed, reference }] = plan;
  const title = reference === "icc" ? "Reliability" : "Right verdicts";
  const at = { x: "n_votes", y: "expected_accuracy" };
  const upright = (x, text, dy) => x != null && x <= plan.at(-1).n_votes ? [
    Plot.ruleX([x], { stroke: INK, strokeOpacity: 0.6 }),
    Plot.text([x], { x: Plot.identity, text: () => text, frameAnchor: "bottom", textAnchor: x > 11 ? "end" : "start", dx: x > 11 ? -4 : 4, dy, stroke: "white", fill: INK }),
  ] : [];
  return chart(`${title} by votes a task`, {
    height: 220, marginBottom: 38, x: { label: "Votes a task", ticks: 7, inset: 6 }, y: { label: title, tickFormat: "~%", grid: true, ticks: 5, insetTop: 14 },
    marks: [
      Plot.areaY(plan, { x: "n_votes", y1: "ci_low", y2: "ci_high", fill: BLUE, fillOpacity: 0.15 }),
      Plot.line(plan, { ...at, stroke: BLUE }),
      Plot.dot(plan, { ...at, stroke: BLUE, fill: (row) => (row.basis === "measured" ? BLUE : "white"), title: (row) => `${row.n_votes}: ${percent(row.expected_accuracy)}` }),
      limitLine(target, `target ${percent(target)}`),
      upright(today, `today ${+today.toFixed(1)}`, -6),
      upright(needed, `needed ${needed}`, -20),
    ],
  });
}
