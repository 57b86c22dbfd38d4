// The tasks to send out or to hold back, and the controls.
const QUEUES = {
  relabel: ["Relabel", "Their labels are most in doubt. Get another vote on each."],
  expert_audit: ["Expert audit", "A random sample. An expert's labels for it show how right the labels are."],
  comparison: ["Compare", "More answers on these pairs would settle the ranks in doubt."],
  worker_review: ["Review", "Checking these answers would let you judge the workers who are short of evidence."],
  reannotation: ["Label again", "A random sample of older tasks, which shows whether the labels hold over time."],
  spot_check: ["Spot check", "A few tasks of each verdict, to read yourself."],
  control_candidate: ["New controls", "Everyone agrees on these, so they could become control tasks."],
};

const FOR_EXPERTS = ["expert_audit", "worker_review", "spot_check", "control_candidate"];

// The file has no verdict and no votes, which would sway whoever answers.
function sendButton(question, queue, found) {
  const rows = () => found().flatMap((row) => (question.form.length > 1 ? row.questions.split("|") : [question.name]).map((name) => ({ ...row, name })));
  const hasPairs = question.form.some((each) => each.whole.kind === "pairwise");
  return downloadButton("Download to send out", queue, [
    ["queue", "queue"], ["project", () => question.project], ["question", "name"], ["task_id", "task_id"], ["task_text", "task_text"],
    ...(hasPairs ? [["left_item", "left_item"], ["right_item", "right_item"]] : []),
    ...(queue === "worker_review" ? [["reviewed_worker_id", "reviewed_worker_id"]] : []),
    ["sample", "sample"], ["round", () => (queue === "reannotation" ? 2 : 1)], ["worker_id", () => ""], ["label", () => ""],
  ], rows);
}

function queueCard(question, queue) {
  const parts = question.form.map((each) => where(each.rows("queues"), { queue }).map((row) => ({ ...row, asked: each })));
  const rows = d3.sort(parts.flat(), (row) => row.rank);
  return card(QUEUES[queue][0],
    note(QUEUES[queue][1], ` Fill in the downloaded file with who answered and their label, and add it to the ${FOR_EXPERTS.includes(queue) ? "expert labels" : "answers"} as it is.`),
    list(queue, [
      figure("Place", "rank", count), ["Task", "task_id"], ["Text", "task_text"], ["Left", "left_item"], ["Right", "right_item"],
      ...(question.form.length > 1 ? [["In doubt", "questions"], ["Votes are for", (row) => row.asked.name]] : []),
      bestColumn((row) => row.asked), votesColumn((row) => row.asked),
      ["Worker to review", "reviewed_worker_id"], ["Why", (row) => capital(row.why)],
    ], rows, { total: d3.sum(parts, (own) => own[0]?.total ?? 0), button: (found) => sendButton(question, queue, found) }));
}

function tasksView(question, chosen) {
  const sizes = d3.rollup(question.form.flatMap((each) => d3.groups(each.rows("queues"), (row) => row.queue)), (own) => d3.sum(own, ([, rows]) => rows[0].total), ([queue]) => queue);
  const queues = Object.keys(QUEUES).filter((queue) => sizes.has(queue));
  // A form's questions share their queues, so on paper those stand once.
  if (isPrinting && !chosen) return question === question.form[0] && queues.map((queue) => queueCard(question, queue));
  const current = queues.includes(chosen) ? chosen : queues[0];
  const tab = (queue) => Object.assign(link(question, "tasks", `${QUEUES[queue][0]} (${count(sizes.get(queue))})`, queue), { ariaCurrent: queue === current ? "true" : null });
  return [element("div", { class: "tabs queues" }, queues.map(tab)), queueCard(question, current)];
}

function heldView(question) {
  return [
    heldParts(question).map((part) => paragraph(bold(part.period === "all" ? "" : `${part.period}: `), explained(part.reason))),
    card("The tasks whose labels are held back", list("held", [["Task", "task_id"], ["Period", "period"], bestColumn(() => question)], question.rows("held"))),
  ];
}

function controlsView(question, part) {
  const [all, { due }] = [question.rows("controls"), chosenIn(part)];
  const findings = (row) => [row.is_suspect && "Suspect", row.is_too_easy && "Too easy", row.is_overexposed && "Seen too often"].filter(Boolean).join(", ");
  return card(due == null ? "Control tasks" : `Control tasks that are "${due}"`,
    paragraph(`The crowd contradicts ${count(where(all, { is_suspect: true }).length)} of ${count(all[0].total)}. Check the labels of those suspect ones.`),
    list("controls", [
      ["Task", "task_id"], ["Text", "task_text"], ["Finding", findings], ["Its label", "control_label"], ["Commonest answer", "commonest_answer"],
      figure("Answers", "n_answers", count), figure("Right", "accuracy", percent),
    ], due == null ? all : where(all, { control_label: due }), due == null ? {} : { total: 0 }));
}
