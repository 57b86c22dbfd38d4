// The answers that differ from the best label. A figure about a worker, a label or an error leads here.
const chosenIn = (part) => Object.fromEntries(new URLSearchParams(part ?? ""));
const choice = (chosen) => new URLSearchParams(chosen).toString();
const mistakesLink = (question, text, chosen) => (question.has("mistakes") ? link(question, "mistakes", text, choice(chosen)) : text);

function concernsLabel(question, row, label) {
  if (SHOWN[question.kind]) return editsOf(question, row).some(({ due, given }) => [due, given].some((mark) => mark?.at(-1) === label));
  const [due, given] = [row.best_label, row.label].map((answer) => (question.kind === "multi_select" ? answer.split("|") : [answer]).includes(label));
  return due !== given;
}

function mistakeList(question, rows) {
  const answer = (row) => (question.kind === "boxes" ? drawnBoxes(row.best_label, [[row.worker_id, row.label]]) : drawn(question, row, row.label));
  // Boxes hardly ever equal the best ones, so only those with an error are listed.
  const wrong = SHOWN[question.kind] ? rows.filter((row) => editsOf(question, row).length > 0) : rows;
  const [{ n_in_all: nInAll, total }] = question.rows("mistakes");
  return [
    nInAll > total && note(`The report holds ${count(total)} of the ${count(nInAll)} answers that differ: the clearest of each worker and each mix-up.`),
    wrong.length === 0 ? paragraph("It holds none of this sort.") : list("mistakes", [
      ["Task", "task_id"], ["Text", (row) => (question.kind === "spans" ? null : row.task_text)], ["Left", "left_item"], ["Right", "right_item"],
      ["Worker", "worker_id", { show: (row) => workerLink(question, row.worker_id) }],
      ["Their answer", (row) => written(question, row, row.label), { show: answer }], bestColumn(() => question),
      SHOWN[question.kind] ? ["What differs", (row) => errorsInWords(question, row)] : votesColumn(() => question),
    ], wrong, { total: 0 }),
  ];
}

function mistakesView(question, part) {
  const { worker, due, verdict, given, label, error, checked } = chosenIn(part);
  const tests = [
    [worker, `by ${worker}`, (row) => row.worker_id === worker],
    [due, `where the best label is "${due}"`, (row) => row.best_label === due],
    [verdict, `where the verdict is "${verdict}"`, (row) => row.verdict === verdict],
    [checked, "on tasks that an expert checked", (row) => row.is_expert],
    [given, `that say "${given}"`, (row) => row.label === given],
    [label, `about "${label}"`, (row) => concernsLabel(question, row, label)],
    [error, `with the error "${ERRORS[question.kind]?.[error]}"`, (row) => editsOf(question, row).some((edit) => edit.error === error)],
  ].filter(([value]) => value != null);
  const reference = verdict != null && due == null ? ["verdict", "verdict"] : ["best label", "best_label"];
  return card(`Answers that differ from the ${reference[0]}${tests.map(([, text]) => `, ${text}`).join("")}`,
    note("The best label is the expert's where there is one. Elsewhere it is an estimate, so the worker may be right."),
    tests.length > 0 && paragraph(link(question, "mistakes", "Show all")),
    mistakeList(question, question.rows("mistakes").filter((row) => row.label !== row[reference[1]] && tests.every(([, , passes]) => passes(row)))));
}
