// Who is ahead: systems, ranked items, deliveries and model judges.
const MOST_GROUPS = 3;
const levelNote = "A diamond marks those that could rank first.";

// The table that the scorecard's sentence speaks of, and then the others.
function boardsOf(question) {
  const leaders = question.whole.leaders ?? "";
  const systems = d3.flatGroup(question.rows("systems"), (row) => row.scored_by, (row) => row.label).map(([by, label, rows]) => ({
    by, label, rows: rows.map((row) => ({ ...withInterval((own) => own.system)(row), isMarked: row.rank_low === 1 })),
    title: `${label == null ? "Mean rating" : `Share of "${label}"`}, by ${scorer(by)}`, format: label == null ? score : percent,
    meaning: "Two systems can differ although their bars overlap, since they are compared prompt by prompt.",
  }));
  const items = d3.flatGroup(question.rows("rankings"), (row) => row.ranked_by, (row) => row.item_group).filter(([, group]) => group <= MOST_GROUPS).map(([by, group, rows]) => ({
    by, rows: rows.map((row) => ({ name: row.item, value: row.score, low: row.ci_low, high: row.ci_high, isMarked: row.rank_low === 1 })),
    title: `Leaderboard by ${scorer(by)}${group > 1 ? `, group ${group}` : ""}`, format: score,
    meaning: "An item that leads another by 1 wins 73% of the time.",
  }));
  const named = [...systems, ...items].filter(({ label }) => label == null || leaders.includes(`"${label}"`));
  return d3.sort(named.length ? named : systems, ({ by }) => !leaders.includes(`by the model ${by},`));
}

const leadersChart = (question, most) => boardsOf(question).slice(0, 1).map(({ title, rows, format }) => intervalChart(title, rows, { format, most }));

function leadersView(question) {
  const ranks = [figure("Rank", "rank", count), figure("At best", "rank_low", count), figure("At worst", "rank_high", count)];
  const [by, label] = [["Scored by", (row) => scorer(row.scored_by ?? row.ranked_by)], ["Label", "label"]];
  const listed = (title, name, columns) => question.has(name) && card(title, list(name, columns, question.rows(name)));
  const hasGroups = question.rows("rankings").some((row) => row.item_group > 1);
  return [
    question.whole.leaders && paragraph(bold(question.whole.leaders)),
    boardsOf(question).map(({ title, meaning, rows, format }) => chartCard(title, `${meaning} ${levelNote}`, intervalChart(title, rows, { format }))),
    listed("All ranks", "rankings", [
      by, ["Item", "item"], ...ranks, ranged("Score", "score", "ci_low", "ci_high"), figure("Answers", "n", count), ...(hasGroups ? [figure("Group", "item_group", count)] : []),
    ]),
    listed("All systems", "systems", [
      by, label, ["System", "system"], ...ranks, ranged("Value", "value", "ci_low", "ci_high"), figure("As the model says", "raw_value"), figure("Tasks", "n", count),
    ]),
    listed("Which systems differ", "differences", [
      by, label, ["Higher", "system"], ["Lower", "other_system"], ["Differ", (row) => (row.is_different ? "Yes" : "Not shown")],
      ranged("Difference", "difference", "ci_low", "ci_high"), figure("Shared prompts", "n", count), figure("More prompts to tell", (row) => row.n_to_tell || null, count),
    ]),
  ];
}

function deliveriesChart(rows, most) {
  return d3.flatGroup(rows.filter((row) => row.value != null), (row) => row.gate, (row) => row.threshold).map(([gate, rule, own]) => [
    note(`${gateTitle(gate)}. The dashed line is the limit of ${rule}, and a diamond is refused.`),
    intervalChart(gateTitle(gate), own.map((row) => ({ ...withInterval((each) => each.delivery)(row), isMarked: row.status === "fail" })), { rule, most }),
  ]);
}

function deliveriesView(question) {
  const rows = question.rows("deliveries");
  return card("Deliveries", deliveriesChart(rows), list("deliveries", [
    ["Delivery", "delivery"], status("Decision", "status", DELIVERED), ["Why", (row) => row.diagnosis[0]], ranged("Figure", "value", "ci_low", "ci_high"),
    figure("Tasks", "n_tasks", count), figure("Checked", "n_checked", count), figure("To check", "n_to_check", count),
  ], rows));
}

function judgesView(question) {
  return grid(where(question.rows("judges"), { is_main: true }).map((judge) => {
    const own = { worker_id: judge.worker_id, reference: judge.reference };
    const rows = Object.entries({ accuracy: "Accuracy", cohen_kappa: "Beyond chance", spearman: "Same order" })
      .map(([metric, name]) => ({ name, value: judge[metric], low: judge[`${metric}_ci_low`], high: judge[`${metric}_ci_high`] }));
    const shares = where(question.rows("judge_labels"), own).map((row) => ({ name: row.label, value: row.corrected_share, low: row.ci_low, high: row.ci_high }));
    const [cells, sharesChart] = [where(question.rows("judge_confusion"), own), intervalChart("Shares", shares, { format: percent })];
    return card(`Model ${judge.worker_id}`,
      paragraph("Can it stand in for a person? ", badge(judge.can_stand_in), " ", explained(judge.stand_in_reason)),
      judge.weak_slices && paragraph(`It cannot on: ${judge.weak_slices}.`),
      judge.is_position_biased && paragraph(`It favours the ${judge.position_bias > 0 ? "left" : "right"} item, by ${Math.round(100 * Math.abs(judge.position_bias))} points.`),
      judge.coverage != null && judge.coverage < 1 && paragraph(`It answered ${percent(judge.coverage)} of its tasks.`),
      judge.self_agreement != null && paragraph(`Two of its runs agree ${percent(judge.self_agreement)} of the time.`),
      judge.n > 0 && note(`Scored on ${counted(judge.n, "task")} against ${judge.reference === "expert" ? "experts" : "people"}. The best score is 1, and a constant answer has 0 beyond chance.`,
        judge.leniency != null && ` It rates ${Math.abs(judge.leniency).toFixed(2)} ${judge.leniency > 0 ? "higher" : "lower"}.`),
      intervalChart("Scores", [...rows, { name: "A person's accuracy", value: judge.human_accuracy }]),
      sharesChart && [note("Each label's share, corrected for the model's errors:"), sharesChart],
      cells.length > 0 && matrixChart(cells, "Reference label", "Label of the model"));
  }));
}
