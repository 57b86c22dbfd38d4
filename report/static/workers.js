// The list of workers, and each one's own page.
const TRENDS = {
  control_accuracy: "Accuracy on controls", mv_accuracy: "Agreement with verdicts", control_f1: "F1 on controls",
  mv_f1: "F1 against verdicts", control_mae: "Distance from controls", mv_mae: "Distance from the mean rating",
};

// Each red flag's name, and its figures. A slice's report compares with that slice's workers.
function flagsOf(worker, question) {
  const usual = (name) => d3.median(question.rows("workers"), (each) => each[name]);
  return [
    ["too_fast", "Too fast", () => `${worker.seconds_per_task.toFixed(1)} seconds a task, where the middle worker takes ${usual("seconds_per_task").toFixed(1)}.`],
    ["single_answer", "One answer", () => `They give nearly the same answer on all of their ${counted(worker.n_votes + worker.n_control, "task")}.`],
    ["control_gamer", "Better on controls", () => `${percent(worker.control_accuracy)} right on controls, but ${percent(worker.mv_accuracy)} with the verdict on other tasks.`],
    ["drifting", "Drifting", () => `They have grown ${worker.drift}, more than the others have.`],
    ["position_biased", "Favours a side", () => `They pick the ${worker.position_bias > 0 ? "left" : "right"} item more often, by ${Math.round(100 * Math.abs(worker.position_bias))} points.`],
    ["often_overdue", "Often overdue", () => "At least a tenth of their pages expired, and over twice the usual share."],
    ["volume_outlier", "Unusual volume", () => `${counted(worker.n_votes, "vote")}, where the middle worker has ${count(usual("n_votes"))}. That is no fault in itself.`],
  ].filter(([flag]) => worker[`is_${flag}`]).map(([, name, figures]) => ({ name, figures }));
}

function workersView(question, place) {
  const workers = question.rows("workers");
  if (workers[place]) return workerView(question, workers[place]);
  const places = new Map(workers.map((worker, at) => [worker, at]));
  const has = ([, name]) => workers.some((worker) => worker[name] != null);
  const y = [["Estimated accuracy", "estimated_accuracy"], ["Follows the evidence (0 is guessing)", "informedness"]].find(has);
  const x = [["Accuracy on controls", "control_accuracy"], ["Votes", "n_votes"]].find(has);
  return [
    paragraph(["remove", "retrain", "needs_evidence", "keep"].map((action) =>
      element("span", { class: "period" }, badge(action), ` ${count(where(workers, { action }).length)}`))),
    workers.length > 0 && card("All workers",
      note("Estimated accuracy is the share of a worker's answers that all the evidence says are right. Open a worker before you act."),
      list("workers", [
        ["Worker", "worker_id", { show: (worker) => link(question, "workers", worker.worker_id, places.get(worker)) }],
        status("Action", "action"),
        ...(question.form.length > 1 ? [status("On the whole form", "form_action")] : []),
        figure("Votes", "n_votes", count),
        figure("Estimated accuracy", "estimated_accuracy", percent),
        figure("Accuracy on controls", "control_accuracy", percent),
        figure("Accepted in review", "acceptance_rate", percent),
        ["Red flags", (worker) => flagsOf(worker, question).map((flag) => flag.name).join(", ")],
        ["Why", "action_reason"],
      ], workers)),
    y && grid(card("The team at a glance", workerChart(workers, x, y))),
  ];
}

function measuredAgainst(worker) {
  const against = (n, thing, accuracy, f1, distance) => n > 0 && `${counted(n, "answer")} against ${thing}: ` + (
    accuracy != null ? `${Math.round(accuracy * n)} right (${percent(accuracy)}).`
      : f1 != null ? `F1 ${score(f1)}, where 1 is a full match.` : distance != null ? `${score(distance)} points off on average.` : "nothing to compare.");
  return bullets([
    against(worker.n_control, "the known answers of control tasks", worker.control_accuracy, worker.control_micro_f1 ?? worker.control_span_f1, worker.control_mae),
    against(worker.n_expert, "a random audit by experts", worker.expert_accuracy, worker.expert_micro_f1 ?? worker.expert_span_f1, worker.expert_mae),
    worker.n_reviewed > 0 && `${counted(worker.n_reviewed, "answer")} were reviewed, and ${percent(worker.acceptance_rate)} accepted.`,
    worker.mv_accuracy != null && `${percent(worker.mv_accuracy)} of their votes on shared tasks equal the verdict, which includes their own vote.`,
    worker.estimated_accuracy != null &&
      `Their estimated accuracy is ${percent(worker.estimated_accuracy)} (${range(worker.estimated_accuracy_ci_low, worker.estimated_accuracy_ci_high, percent)}). ` +
      "It is not a count: it uses the known answers where there are some, and elsewhere the other votes, weighed by how reliable each worker is.",
    "Below, the best label is the expert's where there is one, and else that estimate.",
    about.slice && "The figures on this card cover all of the worker's answers in the project.",
  ].filter(Boolean));
}

function workerView(question, worker) {
  const own = (name) => where(question.rows(name), { worker_id: worker.worker_id });
  const periods = own("worker_periods");
  const trends = Object.entries(TRENDS).map(([name, title]) => {
    const series = periods.filter((row) => row[name] != null).map((row) => ({ period: row.period, value: row[name] }));
    return series.length > 1 && card(`${title}, by period`, trendChart(title, periods.map((row) => row.period), series));
  });
  const [flags, confusions, examples] = [flagsOf(worker, question), own("worker_confusions"), own("examples")];
  const errors = Object.entries(SPAN_ERRORS).map(([metric, name]) => ({ name, value: worker[metric] }));
  return [
    paragraph(link(question, "workers", "← All workers")),
    element("h2", null, `Worker ${worker.worker_id} `, badge(worker.action)),
    paragraph(worker.action_reason),
    grid(
      card('What "right" was measured against', measuredAgainst(worker)),
      card("Red flags", flags.length ? bullets(flags.map((flag) => [bold(`${flag.name}. `), flag.figures()])) : paragraph("None.")),
      trends,
      chartCard("Their errors", "Against the best spans.", intervalChart("Share of the spans", errors, { format: percent })),
      question.whole.kind !== "spans" && confusions.length > 0 && card("What they mix up most", plainTable(
        [["Best label", "best_label"], ["Their answer", "label"], figure("Times", "n", count), figure("Out of", "n_due", count)], confusions))),
    examples.length > 0 && card("Tasks on which they differ from the best label", plainTable([
      ["Task", "task_id"], ...(examples.some((row) => row.task_text) ? [["Text", "task_text"]] : []), ["Their answer", "label"],
      ["Best label", (row) => row.best_label + (row.is_expert ? " (expert)" : "")], VOTES,
    ], examples)),
    ["examples", "worker_periods", "worker_confusions"].map((name) => leftOut(question.rows(name))).find(Boolean),
  ];
}
