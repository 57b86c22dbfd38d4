// How good a question's labels are, what changed, and how its input was read.
const NEEDS = {
  best_vs_expert: "an expert audit", verdict_vs_expert: "an expert audit", vote_vs_control: "control tasks",
  reannotation_vs_original: "tasks that were labelled again later",
};
const CAUSES = {
  turnover: "Other people did the work", drift: "The same people changed", class_mix: "The tasks changed", judge: "A model changed", unclear: "Unclear",
};
const USED = {
  vote: "Votes", control: "Answers to control tasks", model_vote: "Answers by models", expert_label: "Expert labels",
  other_order: "Pairs that were shown again in the other order", further_tick: "Further rows of one answer",
};
const SET_ASIDE = {
  no_label: "Empty answers", undeclared_label: "Labels that are not on your list", control_repeat: "Controls that a worker had seen before",
  bad_span: "Spans that cannot be read", bad_box: "Boxes that cannot be read", bad_ranking: "Rankings that cannot be read",
};

const gateFigure = (gate) => (gate.gate === "max_age_days" ? count(gate.value) : `${score(gate.value)} (${range(gate.ci_low, gate.ci_high)})`);
const gateLimit = (gate) => `${gate.is_upper_limit ? "at most" : "at least"} ${gate.threshold}`;

function headlines(question) {
  return Object.entries(about.headlines).filter(([, each]) => each.report_note).flatMap(([name, { comparison, metric }]) =>
    where(question.rows("metrics"), { comparison, metric, label: null }).map((row) => ({ ...row, name })));
}

function headlineTable(question) {
  return plainTable(
    [["Measure", metricTitle], figure("Value", "value"), figure("Range", (row) => range(row.ci_low, row.ci_high), String), figure("Tasks", "n", count), ["Meaning", (row) => meaningOf(row)]],
    headlines(question).filter((row) => row.value != null));
}

function headlineCard(question, row) {
  const key = { comparison: row.comparison, metric: row.metric };
  const [series, limit] = [where(question.rows("series"), key), limitOf(question, row)];
  const periods = question.rows("periods").map((each) => each.period);
  return card(metricTitle(row),
    element("p", { class: "figure", "data-name": row.name }, bold(score(row.value)), ` ${range(row.ci_low, row.ci_high)}, on ${counted(row.n, "task")}`),
    note(meaningOf(row, limit)),
    series.length > 1 && trendChart(metricTitle(row), periods, series, limit, where(question.rows("alerts"), key).map((alert) => alert.period)));
}

function qualityView(question) {
  if (about.slice) return card(null, headlineTable(question));
  const { whole, tested } = question;
  const rows = headlines(question);
  const lacking = d3.groups(rows.filter((row) => row.value == null), (row) => (row.n ? row.null_reason : `it needs ${NEEDS[row.comparison] ?? "tasks with two or more votes"}`));
  return [
    grid(decision(question, false), tested.remarks.length > 0 && card("Also worth knowing", bullets(tested.remarks.map(({ diagnosis, advice }) =>
      [diagnosis[0], " ", element("span", { class: "note" }, advice[0]), (diagnosis[1] || advice[1]) && technical(diagnosis[1], " ", advice[1])])))),
    question.has("gates") && card(tested.period === "all" ? "Limits" : `Limits, in period ${tested.period}`,
      note("A limit is met when the whole range meets it, and missed when none of it does. Otherwise it is unclear."),
      plainTable([
        ["Measure", (gate) => gateTitle(gate.gate)],
        figure("Value", (gate) => (gate.value == null ? gate.null_reason : gateFigure(gate)), String),
        figure("Limit", gateLimit, String),
        status("Result", "status", RESULTS),
        ["Counts", (gate) => (gate.gate === tested.decided_by ? "It decides" : gate.is_decisive ? "Yes" : "No, better evidence outranks it")],
        ["Meaning", (gate) => measureOf(gateMetric(gate.gate))[1]],
      ], question.rows("gates"))),
    note(`The whole project has ${counted(whole.n_tasks, "task")}, ${counted(whole.n_votes, "vote")} and ${counted(whole.n_control, "control answer")}. `,
      "A verdict is what most of a task's votes say. The best label also weighs how reliable each worker is, and is the one to ship."),
    question.rows("periods").length > 1 && note("Charts show each period. The band is the range, the dashed line the limit, and a diamond an alert."),
    grid(rows.filter((row) => row.value != null).map((row) => headlineCard(question, row))),
    lacking.length > 0 && card("Not measured", bullets(lacking.map(([reason, own]) => `${own.map(metricTitle).join(", ")}: ${reason}.`))),
  ];
}

function changesView(question) {
  const [alerts, periods, builds] = ["alerts", "periods", "builds"].map(question.rows);
  const time = (build) => build.built_at.slice(0, 16);
  return [
    periods.length > 1 && [
      card("Alerts", note("An alert is a change from the periods before that is more than chance."), alerts.length ? list("alerts", [
        ["Period", "period"], ["What changed", metricTitle], figure("From", "baseline"), figure("To", "value"), ranged("Change", "difference", "ci_low", "ci_high"),
        ["Cause", (alert) => CAUSES[alert.cause]], ["Who", "people"], ["Since then", (alert) => (alert.is_unrecovered ? "Not recovered" : "")],
      ], alerts) : paragraph("Nothing has changed by more than chance.")),
      card("Each period on its own", statusStrip(periods, (row) => row.period),
        note("An older period that misses a limit is held only if the whole project fails too."),
        list("periods", [
          ["Period", "period"], status("Limits", "status", RESULTS), ["Why", (row) => row.reason[0]], figure("Tasks", "n_tasks", count),
          ["Held back", (row) => (row.is_held || question.whole.is_held ? "Yes" : "")],
        ], periods.toReversed())),
    ],
    builds.length > 0 && card("What each build decided", statusStrip(builds.toReversed(), time), list("builds", [
      ["Built at (UTC)", time], status("Decision", "status", DECISIONS), ["Measure", (build) => build.gate && gateTitle(build.gate)],
      ranged("Figure", "value", "ci_low", "ci_high"), figure("Tasks", "n_tasks", count),
    ], builds)),
  ];
}

function inputView(question) {
  const [outcomes, warnings] = [question.rows("outcomes"), question.rows("warnings")];
  return [
    warnings.map((warning) => card(warning.blocks_pass ? "Nothing ships until this is checked" : "Note", explained(warning.message))),
    card("Rows read and set aside", plainTable([
      ["What", (row) => USED[row.outcome] ?? SET_ASIDE[row.outcome] ?? capital(words(row.outcome))], ["Use", (row) => (row.outcome in USED ? "Used" : "Set aside")],
      figure("Rows", "n", count), figure("Share", (row) => row.n / d3.sum(outcomes, (each) => each.n), percent),
    ], outcomes)),
  ];
}
