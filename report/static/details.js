// The pictures of labels, ratings, options, spans, boxes, texts and slices.
const chartCard = (title, text, drawing) => drawing && card(title, note(text), drawing);
const labelLink = (question) => (row) => mistakesLink(question, row.label, { label: row.label });
const perLabel = (question, metric) =>
  where(question.rows("metrics"), { comparison: "votes", metric }).filter((row) => row.label != null).map(withInterval(labelLink(question)));

function labelList(question, comparison) {
  const rows = d3.groups(where(question.rows("metrics"), { comparison }).filter((row) => row.label != null), (row) => row.label).map(([label, own]) =>
    ({ label, ...Object.fromEntries(own.flatMap((row) => [[row.metric, row.value], [`${row.metric} low`, row.ci_low], [`${row.metric} high`, row.ci_high]])) }));
  return rows.length > 0 && card(`Each label: ${about.comparisons[comparison].title.toLowerCase()}`,
    note("Precision is the share of the answers with a label that are right. Recall is the share of its cases that were found. The best is 1."),
    list(`labels ${comparison}`, [
      ["Label", "label", { show: labelLink(question) }], ...["precision", "recall"].map((name) => ranged(capital(name), name, `${name} low`, `${name} high`)),
    ], rows));
}

// Which answers stand behind a cell. The first two count tasks, and lead to those tasks' wrong votes.
const MATRIX_ANSWERS = {
  best_vs_expert: (due, given) => ({ due, given, checked: 1 }),
  verdict_vs_expert: (due, verdict) => ({ due, verdict, checked: 1 }),
  vote_vs_expert: (due, given) => ({ due, given, checked: 1 }),
  vote_vs_verdict: (verdict, given) => ({ verdict, given }),
};

function choiceCards(question) {
  const shares = question.rows("shares").map((row) => ({ name: labelLink(question)(row), value: row.prevalence, low: row.ci_low, high: row.ci_high }));
  const leadsTo = (comparison) => (due, given) => {
    const chosen = MATRIX_ANSWERS[comparison]?.(due, given);
    return comparison === "vote_vs_control" ? address(question, "controls", choice({ due })) : chosen && question.has("mistakes") && address(question, "mistakes", choice(chosen));
  };
  // With one vote a task, several comparisons are the same table.
  const tables = d3.groups(Object.entries(about.comparisons).map(([comparison, sides]) => ({ comparison, sides, cells: where(question.rows("confusion"), { comparison }) })),
    ({ cells }) => JSON.stringify(cells.map((cell) => [cell.reference_label, cell.assigned_label, cell.n]))).map(([, [first]]) => first);
  return [
    chartCard(question.kind === "pairwise" ? "How often each side wins" : "How common each label is",
      "The share of the verdicts. The bar is the range if tasks and votes were drawn again.", intervalChart("Share of the verdicts", shares, { format: percent })),
    tables.map(({ comparison, sides, cells }) => cells.length > 0 && card(`Mix-ups: ${sides.title.toLowerCase()}`,
      matrixChart(cells, sides.reference, sides.assigned, leadsTo(comparison)), leftOut(question.rows("confusion")))),
  ];
}

function ratingCards(question) {
  const workers = d3.sort(question.rows("workers").filter((worker) => worker.leniency != null), (worker) => -Math.abs(worker.leniency));
  const rows = workers.map((worker) => ({ name: workerLink(question, worker.worker_id), value: worker.leniency }));
  return [
    question.has("ratings") && card("How the ratings are spread", barChart("Rating", question.rows("ratings"))),
    chartCard("Who rates high or low", "How many points a worker adds to the same task. The best values correct for it.", intervalChart("Leniency", rows, { rule: 0, most: 20 })),
  ];
}

function optionCards(question) {
  return [
    chartCard("How common each option is", "The share of tasks on which most workers tick it.", intervalChart("Share of the tasks", perLabel(question, "prevalence"), { format: percent })),
    chartCard("Agreement on each option", "It is 1 if workers always agree, and 0 if no more than by chance.", intervalChart("Agreement", perLabel(question, "krippendorff_alpha"))),
  ];
}

function errorsCard(question) {
  const rows = errorsOf(question).map(([error, title]) => ({ name: mistakesLink(question, title, { error }), value: question.whole.error_rates?.[error] }));
  return chartCard("What goes wrong", `${ERRORS_NOTE} Each kind of error needs its own training.`, intervalChart("Errors", rows, { format: percent }));
}

const markCards = (metric) => (question) => [
  errorsCard(question),
  chartCard(`Agreement on each label's ${question.kind}`, `The share of one worker's ${question.kind} that another marks too. The best is 1.`,
    intervalChart("Agreement", perLabel(question, metric))),
];

function sliceCards(question) {
  return d3.groups(question.rows("slices").filter((row) => headlineOf(row)?.role), (row) => row.slice, metricTitle).flatMap(([slice, metrics]) => metrics.map(([title, rows]) =>
    chartCard(`${title}, by ${slice}`, `${meaningOf(rows[0], limitOf(question, rows[0]))} A diamond differs clearly from the rest.`,
      intervalChart(title, d3.sort(rows, (row) => row.value).map(withInterval((row) => row.slice_value))))));
}

const KIND_CARDS = {
  choice: choiceCards, pairwise: choiceCards, rating: ratingCards, multi_select: optionCards,
  spans: markCards("span_f1"), boxes: markCards("box_f1"), text: errorsCard,
};
const hasDetails = (question) => question.has("slices") || Boolean(question.whole.error_rates) || (!["ranking", "text"].includes(question.kind) && question.whole.n_votes + question.whole.n_control > 0);

function detailsView(question) {
  return [grid(KIND_CARDS[question.kind]?.(question), sliceCards(question)), ["best_vs_expert", "vote_vs_control"].map((comparison) => labelList(question, comparison))];
}
