// The list of workers, and each one's own page.
const TRENDS = {
  control_accuracy: "Accuracy on controls", mv_accuracy: "Agreement with verdicts", control_f1: "F1 on controls",
  mv_f1: "F1 against verdicts", control_mae: "Distance from controls", mv_mae: "Distance from the mean rating",
  control_word_error_rate: "Word errors on controls", mv_word_error_rate: "Word errors against the others",
};

// Each red flag's name, and its figures. A slice's report compares with that slice's workers.
function flagsOf(worker, question) {
  const usual = (name) => d3.median(question.rows("workers"), (each) => each[name]);
  return [
    ["too_fast", "Too fast", () => `${worker.seconds_per_task.toFixed(1)} seconds a task, where the middle worker takes ${usual("seconds_per_task").toFixed(1)}.`],
    ["single_answer", "Always the same answer", () => `They give nearly the same answer on all of their ${counted(worker.n_votes + worker.n_control, "task")}.`],
    ["control_gamer", "Better on controls", () => `${percent(worker.control_accuracy)} right on controls, but ${percent(worker.mv_accuracy)} with the verdict on other tasks.`],
    ["drifting", "Drifting", () => `They have grown ${worker.drift}, more than the others have.`],
    ["position_biased", "Favours a side", () => `They pick the ${worker.position_bias > 0 ? "left" : "right"} item more often, by ${Math.round(100 * Math.abs(worker.position_bias))} points.`],
    ["often_overdue", "Often overdue", () => "At least a tenth of their pages expired, and over twice the usual share."],
    ["volume_outlier", "Unusual volume", () => `${counted(worker.n_votes, "vote")}, where the middle worker has ${count(usual("n_votes"))}. That is no fault in itself.`],
  ].filter(([flag]) => worker[`is_${flag}`]).map(([, name, figures]) => ({ name, figures }));
}

function workerLink(question, id) {
  question.places ??= new Map(question.rows("workers").map((worker, place) => [worker.worker_id, place]));
  return question.places.has(id) ? link(question, "workers", id, question.places.get(id)) : id;
}

function campsCard(question) {
  const camps = d3.sort(d3.groups(question.rows("workers").filter((worker) => worker.camp), (worker) => worker.camp), ([camp]) => camp);
  return camps.length > 0 && card("Camps",
    where(question.whole.remarks ?? [], { code: "camps" }).map((remark) => paragraph(explained(remark.diagnosis))),
    bullets(camps.map(([camp, own]) => [bold(`Camp ${camp}, ${counted(own.length, "worker")}: `), own.map((worker) => [workerLink(question, worker.worker_id), " "])])));
}

function workersView(question, place) {
  const workers = question.rows("workers");
  if (workers[place]) return workerView(question, workers[place]);
  const has = ([, name]) => workers.some((worker) => worker[name] != null);
  const y = [["Estimated accuracy", "estimated_accuracy"], ["Follows the evidence (0 is guessing)", "informedness"]].find(has);
  const x = [["Accuracy on controls", "control_accuracy"], ["Votes", "n_votes"]].find(has);
  return [
    paragraph(["remove", "retrain", "needs_evidence", "keep"].map((action) =>
      element("span", { class: "period" }, badge(action), ` ${count(where(workers, { action }).length)}`))),
    question.whole.finding_codes?.includes("input_in_doubt") && element("div", { class: "card stale" },
      paragraph(bold("The input may be misread, so act on nobody yet. "), link(question, "input", "See what to check"))),
    card("All workers",
      note("A worker is judged beside the others on like tasks, and only where the gap is more than chance. Open a worker before you act."),
      list("workers", [
        ["Worker", "worker_id", { show: (worker) => workerLink(question, worker.worker_id) }],
        status("Action", "action"),
        ...(question.form.length > 1 ? [status("On the whole form", "form_action")] : []),
        ["Why", "action_reason"],
        figure("Votes", "n_votes", count),
        ranged("Estimated accuracy", "estimated_accuracy", "estimated_accuracy_ci_low", "estimated_accuracy_ci_high", percent),
        figure("Accuracy on controls", "control_accuracy", percent),
        ranged("Accepted in review", "acceptance_rate", "acceptance_rate_ci_low", "acceptance_rate_ci_high", percent),
        ...errorsOf(question).map(([error, title]) => [title, error, {
          isNumber: true, show: (worker) => worker[error] != null && mistakesLink(question, percent(worker[error]), { worker: worker.worker_id, error }),
        }]),
        ["Camp", "camp"],
        ["Red flags", (worker) => flagsOf(worker, question).map((flag) => flag.name).join(", ")],
      ], workers)),
    grid(campsCard(question), y && card("The team at a glance", workerChart(workers, x, y))),
  ];
}

function measuredAgainst(worker) {
  const against = (side, thing) => {
    const own = (...names) => names.map((name) => worker[`${side}_${name}`]).find((value) => value != null);
    const [n, accuracy, f1, distance, errors] = [worker[`n_${side}`], own("accuracy"), own("micro_f1", "span_f1", "box_f1"), own("mae"), own("word_error_rate")];
    const result = [
      accuracy != null && `${Math.round(accuracy * n)} right (${percent(accuracy)}).`, f1 != null && `F1 ${score(f1)}, where 1 is a full match.`,
      distance != null && `${score(distance)} points off on average.`, errors != null && `${percent(errors)} of the words wrong.`,
    ].find(Boolean);
    return n > 0 && result && `${counted(n, "answer")} against ${thing}: ${result}`;
  };
  return bullets([
    against("control", "the known answers of control tasks"),
    against("expert", "a random audit by experts"),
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
  const [flags, confusions, mistakes] = [flagsOf(worker, question), own("worker_confusions"), own("mistakes").filter((row) => row.label !== row.best_label)];
  const behind = (text, chosen) => mistakesLink(question, text, { worker: worker.worker_id, ...chosen });
  const errors = errorsOf(question).map(([error, title]) => ({ name: behind(title, { error }), value: worker[error] }));
  return [
    paragraph(link(question, "workers", "← All workers")),
    element("h2", null, `Worker ${worker.worker_id} `, badge(worker.action)),
    paragraph(worker.action_reason),
    grid(
      card('What "right" was measured against', measuredAgainst(worker)),
      flags.length > 0 && card("Red flags", bullets(flags.map((flag) => [bold(`${flag.name}. `), flag.figures()]))),
      trends,
      chartCard("Their errors", ERRORS_NOTE, intervalChart("Errors", errors, { format: percent })),
      confusions.length > 0 && card("What they mix up most", plainTable([
        ["Best label", "best_label"], ["Their answer", "label"],
        ["Times", "n", { isNumber: true, show: (row) => behind(count(row.n), { due: row.best_label, given: row.label }) }], figure("Out of", "n_due", count),
      ], confusions))),
    mistakes.length > 0 && card("Tasks on which they differ from the best label", mistakeList(question, mistakes)),
    ["worker_periods", "worker_confusions"].map((name) => leftOut(question.rows(name))).find(Boolean),
  ];
}
