// How good a question's labels are, what changed, and how its input was read.
const NEEDS = {
  best_vs_expert: "an expert audit", verdict_vs_expert: "an expert audit", vote_vs_control: "control tasks",
  reannotation_vs_original: "tasks that were labelled again later",
};
const CAUSES = {
  turnover: "Other people did the work", drift: "The same people changed", class_mix: "The tasks changed", judge: "A model changed", unclear: "Unclear",
};
const USED = ["vote", "control", "model_vote", "expert_label", "other_order", "further_tick"];

const gateFigure = (gate) => (gate.gate === "max_age_days" ? count(gate.value) : `${score(gate.value)} (${range(gate.ci_low, gate.ci_high)})`);
const gateLimit = (gate) => `${gate.is_upper_limit ? "at most" : "at least"} ${gate.threshold}`;

function headlines(question) {
  return Object.entries(about.headlines).filter(([, each]) => each.report_note).flatMap(([name, { comparison, metric }]) =>
    where(question.rows("metrics"), { comparison, metric, label: null }).map((row) => ({ ...row, name })));
}

function headlineTable(question) {
  return plainTable(
    [["Measure", metricTitle], figure("Value", "value"), figure("Range", (row) => range(row.ci_low, row.ci_high), String), figure("Tasks", "n", count), ["Meaning", meaningOf]],
    headlines(question).filter((row) => row.value != null));
}

function headlineCard(question, row) {
  const key = { comparison: row.comparison, metric: row.metric };
  const [series, [gate]] = [where(question.rows("series"), key), where(question.rows("gates"), { gate: row.name })];
  const periods = question.rows("periods").map((each) => each.period);
  return card(metricTitle(row),
    element("p", { class: "figure", "data-name": row.name }, bold(score(row.value)), ` ${range(row.ci_low, row.ci_high)}, on ${counted(row.n, "task")}`),
    note(meaningOf(row)),
    series.length > 1 && trendChart(metricTitle(row), periods, series, gate?.threshold, where(question.rows("alerts"), key).map((alert) => alert.period)));
}

function qualityView(question) {
  if (about.slice) return card(null, headlineTable(question));
  const { whole, tested } = question;
  const [diagnosis, advice] = [plainly(tested.diagnosis), plainly(tested.advice)];
  const settings = [...diagnosis.technical, ...advice.technical];
  const rows = headlines(question);
  const lacking = d3.groups(rows.filter((row) => row.value == null), (row) => (row.n ? row.null_reason : `it needs ${NEEDS[row.comparison] ?? "tasks with two or more votes"}`));
  return [
    paragraph(decisionBadge(question), ` ${EVIDENCE[tested.evidence]}`),
    note(`${counted(whole.n_tasks, "task")}, ${counted(whole.n_votes, "vote")} and ${counted(whole.n_control, "control answer")}. `,
      "A verdict is a task's commonest vote. The best label also weighs how reliable each worker is, and is the one to ship."),
    grid(card("Why", bullets(diagnosis.lay)), card("What helps", bullets(advice.lay), settings.length > 0 && technical(settings.join(" ")))),
    question.rows("gates").length > 0 && card(tested.period === "all" ? "Limits" : `Limits, in period ${tested.period}`,
      note("A limit passes when the whole range meets it, and fails when none of it does."),
      plainTable([
        ["Measure", (gate) => gateTitle(gate.gate)],
        figure("Value", (gate) => (gate.value == null ? gate.null_reason : gateFigure(gate)), String),
        figure("Limit", gateLimit, String),
        status("Result", "status"),
        ["Meaning", (gate) => meaningOf(gateMetric(gate.gate)) + (gate.is_decisive ? "" : " Better evidence outranks it.")],
      ], question.rows("gates"))),
    question.rows("periods").length > 1 && note("Charts show each period. The band is the range, the dashed line the limit, and a diamond an alert."),
    grid(rows.filter((row) => row.value != null).map((row) => headlineCard(question, row))),
    lacking.length > 0 && card("Not measured", bullets(lacking.map(([reason, own]) => `${own.map(metricTitle).join(", ")}: ${reason}.`))),
  ];
}

function changesView(question) {
  const [alerts, periods] = [question.rows("alerts"), question.rows("periods")];
  if (periods.length < 2) return card(null, paragraph("Changes need two or more periods, so the answers need a time or a batch."));
  return [
    card("Alerts", note("An alert is a change from the periods before that is more than chance."), alerts.length ? list("alerts", [
      ["Period", "period"], ["What changed", metricTitle], figure("From", "baseline"), figure("To", "value"),
      ["Cause", (alert) => CAUSES[alert.cause]], ["Who", "people"], ["Since then", (alert) => (alert.is_unrecovered ? "Not recovered" : "")],
    ], alerts) : paragraph("Nothing has changed by more than chance.")),
    card("Each period", list("periods", [
      ["Period", "period"], ["Decision", (row) => DECISIONS[row.status][1], { show: (row) => badge(row.status, DECISIONS) }], figure("Tasks", "n_tasks", count),
    ], periods.toReversed())),
  ];
}

function inputView(question) {
  const [outcomes, warnings] = [question.rows("outcomes"), question.rows("warnings")];
  return [
    warnings.map((warning) => card(warning.blocks_pass ? "Nothing ships until this is checked" : "Note", explained(warning.message))),
    card("Rows read and set aside", plainTable([
      ["Outcome", (row) => capital(words(row.outcome))], ["Use", (row) => (USED.includes(row.outcome) ? "Used" : "Set aside")],
      figure("Rows", "n", count), figure("Share", (row) => row.n / d3.sum(outcomes, (each) => each.n), percent),
    ], outcomes)),
  ];
}
