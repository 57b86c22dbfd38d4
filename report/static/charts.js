// Charts, drawn with Observable Plot. Shapes and words carry what colours do.
const [BLUE, RED, GREY, INK] = ["#2563a8", "#b3261e", "#77828f", "#1c2430"];
const MOST_TICKS = 4;
const MOST_CLASSES = 12;
const MOST_MARKS = 60;

// Cut in the middle, since long names often differ only at the end.
const short = (name) => (name.length <= 20 ? name : `${name.slice(0, 9)}…${name.slice(-10)}`);
const roomFor = (names) => 14 + 6.6 * Math.max(...names.map((name) => short(name).length));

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

// Rows of {name, value, low, high, isMarked}: a dot with its interval for each.
function intervalChart(title, allRows, { format = score, rule } = {}) {
  const rows = allRows.filter((row) => row.value != null).slice(0, MOST_MARKS).map((row, place) => ({ ...row, place }));
  const isMarked = (row) => row.isMarked;
  const tip = (row) => `${row.name}: ${format(row.value)} ${range(row.low, row.high, format)}`;
  return rows.length > 0 && [
    chart(title, {
      height: 45 + 20 * rows.length, marginLeft: roomFor(rows.map((row) => row.name)), marginRight: 48, marginTop: 5, marginBottom: 38,
      x: { grid: true, label: title, labelAnchor: "center", labelArrow: false, ticks: 4, tickFormat: format === percent ? "~%" : undefined, inset: 6 },
      y: { type: "point", label: null, tickSize: 0, tickFormat: (place) => short(rows[place].name) },
      marks: [
        Plot.ruleX(rule == null ? [] : [rule], { stroke: INK, strokeDasharray: "4 4" }),
        Plot.ruleY(rows.filter((row) => row.low != null), { y: "place", x1: "low", x2: "high", stroke: BLUE, strokeWidth: 5, strokeOpacity: 0.3 }),
        Plot.dot(rows.filter((row) => !isMarked(row)), { y: "place", x: "value", fill: BLUE, r: 3.5, title: tip }),
        Plot.dot(rows.filter(isMarked), { y: "place", x: "value", fill: RED, symbol: "diamond", r: 5, title: tip }),
        Plot.text(rows, { y: "place", text: (row) => format(row.value), frameAnchor: "right", dx: 44 }),
      ],
    }),
    allRows.length > MOST_MARKS && note(`The chart shows the first ${MOST_MARKS} of ${count(allRows.length)}.`),
  ];
}

const withInterval = (name) => (row) => ({ name: name(row), value: row.value, low: row.ci_low, high: row.ci_high, isMarked: row.is_different });

function matrixChart(cells, reference, assigned) {
  const totals = d3.rollup(cells, (own) => d3.sum(own, (cell) => cell.n), (cell) => cell.reference_label);
  const all = d3.sort(new Set(cells.flatMap((cell) => [cell.reference_label, cell.assigned_label])), (label) => -(totals.get(label) ?? 0));
  const labels = all.slice(0, MOST_CLASSES).sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  const kept = cells.filter((cell) => labels.includes(cell.reference_label) && labels.includes(cell.assigned_label));
  const share = (cell) => cell.n / totals.get(cell.reference_label);
  const [at, room] = [{ x: "assigned_label", y: "reference_label" }, roomFor(labels)];
  const isSlanted = room * labels.length > 240;
  const below = isSlanted ? 30 + 0.7 * room : 40;
  const axis = { type: "band", domain: labels, tickFormat: short, tickSize: 0 };
  return [
    chart(`${assigned} by ${reference}`, {
      height: below + 5 + 28 * labels.length, marginLeft: room + 18, marginBottom: below, marginTop: 5, marginRight: 2,
      x: { ...axis, label: assigned, tickRotate: isSlanted ? -40 : 0 }, y: { ...axis, label: reference },
      color: { type: "linear", domain: [0, 1], range: ["#f4f7fb", "#174a85"] },
      marks: [
        Plot.cell(kept, { ...at, fill: share, title: (cell) => `${cell.reference_label} as ${cell.assigned_label}: ${count(cell.n)}` }),
        Plot.text(kept, { ...at, text: (cell) => (cell.n < 1e4 ? count(cell.n) : d3.format(".2~s")(cell.n)), fill: (cell) => (share(cell) > 0.55 ? 0 : 1), className: "counts" }),
      ],
    }),
    all.length > labels.length && note(`The chart shows the ${labels.length} commonest of ${count(all.length)} labels.`),
  ];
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
      height: 260, marginBottom: 38, x: { label: x[0], grid: true, ticks: 5, inset: 8 }, y: { label: y[0], grid: true, ticks: 5, inset: 8 },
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
