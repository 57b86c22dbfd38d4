// How many votes a task needs, and what they cost.
function votesView(question) {
  const plan = question.rows("overlap");
  const today = question.whole.n_votes / question.whole.n_tasks;
  const { advice, reference, is_ceiling: isCeiling } = plan.at(-1);
  const isRating = reference === "icc";
  return [
    paragraph(bold(`Today a task gets ${counted(+tenths(today), "vote")}. `), explained(advice)),
    isCeiling && note("Nothing shows how often workers err together, so you may need more votes than these. That takes an expert audit of tasks with several votes."),
    reference === "control" && note("The figures rest on the controls, so check any suspect ones first."),
    grid(
      card("Votes for each target", list("targets", [
        figure(isRating ? "Reliability of the mean" : "Right verdicts", "target", percent),
        figure("Votes a task", (row) => row.n_votes ?? `Over ${plan.at(-1).n_votes}`, String),
        figure("On average, if you stop once it is settled", "adaptive_votes", tenths),
        figure("Cost a task", "cost", money), figure("Cost if you stop", "adaptive_cost", money),
      ], question.rows("targets"))),
      card("What each further vote buys", !isRating && note("Filled dots are measured against known answers, and open ones are foreseen."), overlapChart(plan, today))),
  ];
}
