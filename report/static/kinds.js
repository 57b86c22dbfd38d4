// The pictures of labels, ratings, options, spans, rankings, judges and slices.
const SPAN_ERRORS = { missed_rate: "Missed", wrong_label_rate: "Wrong label", wrong_boundary_rate: "Wrong ends", extra_rate: "Extra" };

const perLabel = (question, comparison, metric) =>
  where(question.rows("metrics"), { comparison, metric }).filter((row) => row.label != null).map(withInterval((row) => row.label));
const chartCard = (title, text, drawn) => drawn && card(title, note(text), drawn);

function labelList(question, comparison) {
  const rows = d3.groups(where(question.rows("metrics"), { comparison }).filter((row) => row.label != null), (row) => row.label)
    .map(([label, own]) => ({ label, ...Object.fromEntries(own.map((row) => [row.metric, row.value])) }));
  return rows.length > 0 && card(`Each label: ${about.comparisons[comparison].title.toLowerCase()}`,
    note("Precision is the share of the answers with a label that are right. Recall is the share of its cases that were found."),
    list(`labels ${comparison}`, [["Label", "label"], figure("Precision", "precision"), figure("Recall", "recall")], rows));
}

function choiceCards(question) {
  const shares = question.rows("shares").map((row) => ({ name: row.label, value: row.prevalence, low: row.ci_low, high: row.ci_high }));
  return [
    chartCard("How common each label is", "The bar is the range if tasks and votes were drawn again.", intervalChart("Share of the verdicts", shares, { format: percent })),
    Object.entries(about.comparisons).map(([comparison, sides]) => {
      const cells = where(question.rows("confusion"), { comparison });
      return cells.length > 0 && card(`Mix-ups: ${sides.title.toLowerCase()}`, matrixChart(cells, sides.reference, sides.assigned), leftOut(question.rows("confusion")));
    }),
  ];
}

function ratingCards(question) {
  const workers = d3.sort(question.rows("workers").filter((worker) => worker.leniency != null), (worker) => -Math.abs(worker.leniency));
  const rows = workers.map((worker) => ({ name: worker.worker_id, value: worker.leniency }));
  return [
    question.rows("ratings").length > 0 && card("How the ratings are spread", barChart("Rating", question.rows("ratings"))),
    chartCard("Who rates high or low", "Leniency is how many points a worker adds to the same task. The best values correct for it.", intervalChart("Leniency", rows, { rule: 0 })),
  ];
}

function optionCards(question) {
  return [
    chartCard("How common each option is", "The share of tasks on which most workers tick it.", intervalChart("Share of the tasks", perLabel(question, "votes", "prevalence"), { format: percent })),
    chartCard("Agreement on each option", "It is 1 if workers always agree, and 0 if no more than by chance.", intervalChart("Agreement", perLabel(question, "votes", "krippendorff_alpha"))),
  ];
}

function spanCards(question) {
  const errors = (comparison) => where(question.rows("metrics"), { comparison, label: null }).filter((row) => row.metric in SPAN_ERRORS && row.value != null);
  const comparison = ["vote_vs_expert", "vote_vs_control", "vote_vs_verdict"].find((each) => errors(each).length);
  return [
    chartCard("Agreement on each label's spans", "The share of one worker's spans that another marks exactly too.", intervalChart("Agreement on the spans", perLabel(question, "votes", "span_f1"))),
    comparison && chartCard("What goes wrong", `${about.comparisons[comparison].title}. Each kind of error needs its own training.`,
      intervalChart("Share of the spans", errors(comparison).map(withInterval((row) => SPAN_ERRORS[row.metric])), { format: percent })),
  ];
}

function rankingCards(question) {
  return d3.groups(question.rows("rankings"), (row) => row.ranked_by, (row) => row.item_group).flatMap(([ranker, groups]) => groups.slice(0, 3).map(([group, rows]) =>
    chartCard(`Leaderboard by ${ranker === "humans" ? "people" : ranker}${groups.length > 1 ? `, group ${group} of ${groups.length}` : ""}`,
      "An item that leads another by 1 wins 73% of the time. Where bars overlap much, the order is open.",
      intervalChart("Score", rows.map((row) => ({ name: row.item, value: row.score, low: row.ci_low, high: row.ci_high })), { rule: 0 }))));
}

function rankingList(question) {
  return question.rows("rankings").length > 0 && card("All ranks", list("rankings", [
    ["Ranked by", "ranked_by"], ["Item", "item"], figure("Rank", "rank", count), ["Could be", (row) => range(row.rank_low, row.rank_high, count)],
    figure("Score", "score"), figure("Answers", "n", count), figure("Group", "item_group", count),
  ], question.rows("rankings")));
}

const scorer = (name) => (name === "humans" ? "people" : name);

function systemCards(question) {
  const groups = d3.flatGroup(question.rows("systems"), (row) => row.scored_by, (row) => row.label);
  // Of two labels, one mirrors the other.
  const named = groups.filter(([, label]) => label == null || question.whole.leaders?.includes(`"${label}"`));
  return (named.length ? named : groups).map(([by, label, rows]) =>
    chartCard(`${label == null ? "Mean rating" : `Share of ${label}`}, by ${scorer(by)}`, "Two systems can differ although their bars overlap, since they are compared prompt by prompt.",
      intervalChart(label ?? "Mean", rows.map(withInterval((row) => row.system)), label == null ? {} : { format: percent })));
}

function systemLists(question) {
  const [by, label] = [["Scored by", (row) => scorer(row.scored_by)], ["Label", "label"]];
  const ends = [figure("From", "ci_low"), figure("To", "ci_high")];
  return question.rows("systems").length > 0 && [
    card("All systems", list("systems", [
      by, label, ["System", "system"], figure("Rank", "rank", count), figure("At best", "rank_low", count), figure("At worst", "rank_high", count),
      figure("Value", "value"), ...ends, figure("As the model says", "raw_value"), figure("Tasks", "n", count),
    ], question.rows("systems"))),
    card("Which systems differ", list("differences", [
      by, label, ["Higher", "system"], ["Lower", "other_system"], ["Differ", (row) => (row.is_different ? "Yes" : "Not shown")],
      figure("Difference", "difference"), ...ends, figure("Shared prompts", "n", count), figure("More prompts to tell", (row) => row.n_to_tell || null, count),
    ], question.rows("differences"))),
  ];
}

function judgeCards(question) {
  return where(question.rows("judges"), { is_main: true }).map((judge) => {
    const own = { worker_id: judge.worker_id, reference: judge.reference };
    const rows = Object.entries({ accuracy: "Accuracy", cohen_kappa: "Beyond chance", spearman: "Same order" })
      .map(([metric, name]) => ({ name, value: judge[metric], low: judge[`${metric}_ci_low`], high: judge[`${metric}_ci_high`] }));
    const shares = where(question.rows("judge_labels"), own).map((row) => ({ name: row.label, value: row.corrected_share, low: row.ci_low, high: row.ci_high }));
    const cells = where(question.rows("judge_confusion"), own);
    return card(`Model ${judge.worker_id}`,
      paragraph("Can it stand in for a person? ", badge(judge.can_stand_in), ` ${judge.stand_in_reason}`),
      judge.weak_slices && paragraph(`It cannot on: ${judge.weak_slices}.`),
      judge.is_position_biased && paragraph(`It favours the ${judge.position_bias > 0 ? "left" : "right"} item, by ${Math.round(100 * Math.abs(judge.position_bias))} points.`),
      judge.coverage < 1 && paragraph(`It answered ${percent(judge.coverage)} of its tasks.`),
      judge.self_agreement != null && paragraph(`Two of its runs agree ${percent(judge.self_agreement)} of the time.`),
      judge.n > 0 && note(`Scored on ${counted(judge.n, "task")} against ${judge.reference === "expert" ? "experts" : "people"}. A constant answer scores 0 beyond chance.`,
        judge.leniency != null && ` It rates ${Math.abs(judge.leniency).toFixed(2)} ${judge.leniency > 0 ? "higher" : "lower"}.`),
      intervalChart("Score", [...rows, { name: "A person's accuracy", value: judge.human_accuracy }]),
      intervalChart("Share, corrected for its errors", shares, { format: percent }),
      cells.length > 0 && matrixChart(cells, "Reference", "Model"));
  });
}

function sliceCards(question) {
  return d3.groups(question.rows("slices").filter((row) => headlineOf(row)?.role), (row) => row.slice, metricTitle).flatMap(([slice, metrics]) => metrics.map(([title, rows]) =>
    chartCard(`${title}, by ${slice}`, `${meaningOf(rows[0])} A diamond differs clearly from the rest.`,
      intervalChart(title, d3.sort(rows, (row) => row.value).map(withInterval((row) => row.slice_value))))));
}

function detailsView(question) {
  const own = { choice: choiceCards, pairwise: choiceCards, rating: ratingCards, multi_select: optionCards, spans: spanCards }[question.whole.kind];
  return [
    grid(systemCards(question), rankingCards(question), judgeCards(question), sliceCards(question), own?.(question)),
    systemLists(question),
    rankingList(question),
    ["best_vs_expert", "vote_vs_control"].map((comparison) => labelList(question, comparison)),
  ];
}
