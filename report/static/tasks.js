// The tasks to send out, the controls, and how many votes a task needs.
const QUEUES = {
  relabel: ["Relabel", "Their labels are most in doubt. Get another vote on each."],
  expert_audit: ["Expert audit", "A random sample. An expert's labels for it show how right the labels are. Add its file to the expert labels."],
  comparison: ["Compare", "More answers on these pairs would settle the ranks in doubt."],
  worker_review: ["Review", "Checking these answers would let you judge the workers who are short of evidence."],
  reannotation: ["Label again", "A random sample of older tasks, which shows whether the labels hold over time."],
  spot_check: ["Spot check", "A few tasks of each verdict, to read yourself."],
  control_candidate: ["New controls", "Everyone agrees on these, so they could become control tasks."],
};

function votesText(row) {
  const groups = d3.groups(row.votes ?? [], ([, label]) => label).sort((one, other) => other[1].length - one[1].length);
  const more = row.n_shown_votes > row.votes?.length ? `; and ${count(row.n_shown_votes - row.votes.length)} more` : "";
  return groups.map(([label, own]) => `${label}: ${own.map(([worker]) => worker).join(", ")}`).join("; ") + more;
}

const VOTES = ["Votes", votesText];

// The file has no verdict and no votes, which would sway whoever answers.
function sendButton(question, queue, found) {
  const rows = () => found().flatMap((row) => (question.form.length > 1 ? row.questions.split("|") : [question.name]).map((name) => ({ ...row, name })));
  const hasPairs = question.form.some((each) => each.whole.kind === "pairwise");
  return downloadButton("Download to send out", queue, [
    ["queue", "queue"], ["project", () => question.project], ["question", "name"], ["task_id", "task_id"], ["task_text", "task_text"],
    ...(hasPairs ? [["left_item", "left_item"], ["right_item", "right_item"]] : []),
    ["sample", "sample"], ["round", () => (queue === "reannotation" ? 2 : 1)], ["worker_id", () => ""], ["label", () => ""],
  ], rows);
}

function queueCard(question, queue) {
  const parts = question.form.map((each) => where(each.rows("queues"), { queue }).map((row) => ({ ...row, asked: each.name })));
  const rows = d3.sort(parts.flat(), (row) => row.rank);
  return card(QUEUES[queue][0],
    note(QUEUES[queue][1], " Fill in the worker and the label in the downloaded file, and the next build can read it as it is."),
    list(queue, [
      figure("Place", "rank", count), ["Task", "task_id"], ["Text", "task_text"], ["Left", "left_item"], ["Right", "right_item"],
      ...(question.form.length > 1 ? [["In doubt", "questions"], ["Votes are for", "asked"]] : []),
      ["Verdict", "verdict"], VOTES, ["Worker to review", "reviewed_worker_id"], ["Why", (row) => capital(row.reason)],
    ], rows, { total: d3.sum(parts, (own) => own[0]?.total ?? 0), button: (found) => sendButton(question, queue, found) }));
}

function overlapCard(question) {
  const plan = question.rows("overlap");
  if (!plan.length) return null;
  const today = question.whole.n_votes / question.whole.n_tasks;
  const { advice, reference, is_ceiling: isCeiling } = plan.at(-1);
  return card("How many votes a task needs",
    paragraph(`Today a task gets ${+today.toFixed(1)} votes. ${advice}`),
    note(isCeiling ? "Nothing shows how often workers err together, so the curve is a ceiling. " : "",
      reference === "icc" ? "It shows the reliability of a task's mean rating." : "Filled dots are measured against known answers, and open ones are foreseen."),
    overlapChart(plan, today));
}

function tasksView(question, chosen) {
  const sizes = d3.rollup(question.form.flatMap((each) => d3.groups(each.rows("queues"), (row) => row.queue)), (own) => d3.sum(own, ([, rows]) => rows[0].total), ([queue]) => queue);
  const queues = Object.keys(QUEUES).filter((queue) => sizes.has(queue));
  // A form's questions share their queues, so on paper those stand once.
  if (isPrinting && !chosen) return [question === question.form[0] && queues.map((queue) => queueCard(question, queue)), grid(overlapCard(question))];
  const current = queues.includes(chosen) ? chosen : queues[0];
  const tab = (queue) => Object.assign(link(question, "tasks", `${QUEUES[queue][0]} (${count(sizes.get(queue))})`, queue), { ariaCurrent: queue === current ? "true" : null });
  return [
    element("div", { class: "tabs queues" }, queues.map(tab)),
    current ? queueCard(question, current) : card(null, paragraph("No task needs to go out.")),
    grid(overlapCard(question)),
  ];
}

function controlsView(question) {
  const controls = question.rows("controls");
  if (!controls.length) return card(null, paragraph("There are no control tasks. These are tasks whose right answer you know, mixed in to test the workers."));
  const findings = (row) => [row.is_suspect && "Suspect", row.is_too_easy && "Too easy", row.is_overexposed && "Seen too often"].filter(Boolean).join(", ");
  return card("Control tasks",
    paragraph(`The crowd contradicts ${count(where(controls, { is_suspect: true }).length)} of ${count(controls[0].total)}. Check the labels of those suspect ones before you judge a worker by them.`),
    list("controls", [
      ["Task", "task_id"], ["Text", "task_text"], ["Finding", findings], ["Its label", "control_label"], ["Commonest answer", "commonest_answer"],
      figure("Answers", "n_answers", count), figure("Right", "accuracy", percent),
    ], controls));
}
