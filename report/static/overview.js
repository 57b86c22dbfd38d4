// The first screen: ship or hold, why, and what to do this week.
const MOST_REMARKS = 2;
const MOST_LEADERS = 5;
const MOST_PROJECTS_OPEN = 6;
const WITH_A_TODO = ["flagged_workers", "guessing_workers", "changed", "weak_slice"];
const urgency = (question) => Object.keys(DECISIONS).indexOf(decisionOf(question));
const TODO_VIEWS = {
  mend_input: "input", check_controls: "controls", look_into_change: "changes", weak_slice: "details",
  hold_labels: "held", lift_hold: "quality", refuse_deliveries: "deliveries",
};

// The reason has the figure of the limit that decided, so the other limits follow it.
function otherLimits(question) {
  const gates = question.rows("gates").filter((gate) => gate.is_decisive && gate.gate !== question.tested.decided_by && gate.value != null);
  return element("ul", { class: "limits" }, gates.map((gate) =>
    element("li", null, badge(gate.status, RESULTS), ` ${gateTitle(gate.gate)} is ${gateFigure(gate)}, and must be ${gateLimit(gate)}.`)));
}

function restsOn({ evidence }, deciding) {
  const comparison = deciding?.value != null && gateMetric(deciding.gate).comparison;
  if (!comparison && evidence === "agreement") return "Nothing has measured whether the labels are right.";
  if (comparison === "votes" && evidence !== "agreement") return "That is a limit on the votes alone.";
  return EVIDENCE[comparison === "vote_vs_control" ? "controls" : evidence];
}

function decision(question, isBrief = true) {
  const { whole, tested } = question;
  const [deciding] = where(question.rows("gates"), { gate: tested.decided_by });
  const parts = heldParts(question).filter((part) => part.period !== tested.period);
  const periods = question.rows("periods");
  return element("section", { class: "card decision" },
    element("h3", null, link(question, "quality", question.title), " ", badge(decisionOf(question), DECISIONS)),
    whole.leaders && [paragraph(bold(whole.leaders), " ", link(question, "leaders", "See all")), isBrief && leadersChart(question, MOST_LEADERS)],
    element("p", { class: "reason" }, explained(tested.reason)),
    note(deciding && `${measureOf(gateMetric(deciding.gate))[1]} `, restsOn(tested, deciding), tested.period !== "all" && ` The decision is that of period ${tested.period}.`),
    isBrief && otherLimits(question),
    parts.map((part) => paragraph(bold(`Hold the ${counted(part.n_tasks, "task")} of ${part.period}. `), explained(part.reason), " ", link(question, "held", "List them"))),
    isBrief && bullets(tested.remarks.filter(({ code }) => !WITH_A_TODO.includes(code)).map((remark) => remark.diagnosis[0]).filter(Boolean).slice(0, MOST_REMARKS)),
    isBrief && periods.length > 1 && [note("The limits in each period, the oldest first:"), statusStrip(periods, (row) => row.period)],
    isBrief && question.has("overlap") && paragraph(link(question, "votes", "How many votes a task needs")));
}

function todosOf(form) {
  const todos = d3.sort(form.flatMap((question) => question.rows("todos").map((todo) => ({ ...todo, question }))), (todo) => todo.rank);
  const item = ({ question, code, todo, is_of_form: isOfForm }) => {
    const isQueue = code.startsWith("send_");
    const view = TODO_VIEWS[code] ?? (isQueue ? "tasks" : "workers");
    return [form.length > 1 && !isOfForm && bold(`${question.name}: `), todo[0], " ", link(question, view, "Open", ...(isQueue ? [code.slice(5)] : [])), todo[1] && technical(todo[1])];
  };
  const cost = d3.sum(todos, (todo) => todo.cost);
  return todos.length > 0 && card(`To do this week${form[0].project === "default" ? "" : ` in ${form[0].project}`}`,
    bullets(todos.map(item), "ol"), cost > 0 && paragraph(bold(`All of it costs ${money(cost)}.`)));
}

function deliveriesCard(question) {
  const rows = where(question.rows("deliveries"), { is_tested: true });
  return rows.length > 0 && card(link(question, "deliveries", questions.length > 1 ? `Deliveries: ${question.title}` : "Deliveries"),
    paragraph(d3.groups(rows, (row) => row.status).map(([value, own]) => element("span", { class: "period" }, badge(value, DELIVERED), ` ${count(own.length)}`))),
    deliveriesChart(rows, MOST_LEADERS));
}

const projectView = (form) => grid(d3.sort(form, urgency).map((question) => decision(question)), form.map(deliveriesCard), todosOf(form));

function sliceView(question) {
  const queues = d3.rollups(question.rows("queues"), (rows) => rows[0].total, (row) => row.queue);
  const talks = ["remove", "retrain"].map((action) => [action, where(question.rows("workers"), { action })]).filter(([, own]) => own.length);
  return card(link(question, "quality", question.title), headlineTable(question), bullets([
    ...talks.map(([action, own]) => [badge(action), ` ${own.map((worker) => worker.worker_id).join(", ")}. `, link(question, "workers", "Open")]),
    ...queues.filter(([queue]) => queue === "relabel").map(([queue, n]) => [`Send ${counted(n, "task")} out for another vote. `, link(question, "tasks", "Open", queue)]),
  ]));
}

function overview() {
  const source = about.read_at && note(
    `Read ${about.input ? `from ${about.input} ` : ""}on ${about.read_at} UTC. Each range holds the true value with ${percent(about.confidence)} confidence.`);
  if (about.slice) {
    return [source, paragraph(`This report holds only ${about.slice.join(" ")}. Whether labels ship is decided for the whole project.`), questions.map(sliceView)];
  }
  const forms = d3.sort(d3.group(questions, (question) => question.project).values(), (form) => d3.min(form, urgency));
  const rows = forms.flat().map((question) => ({ question, decision: decisionOf(question) }));
  const tally = forms.length > 1 && paragraph(d3.groups(d3.sort(rows, (row) => urgency(row.question)), (row) => row.decision).map(([value, own]) =>
    element("span", { class: "period" }, badge(value, DECISIONS), ` ${own.length > MOST_PROJECTS_OPEN ? count(own.length) : own.map((row) => row.question.title).join(", ")}`)));
  return [source, tally, forms.length <= MOST_PROJECTS_OPEN ? forms.map(projectView) : card(null, list("projects", [
    ["Project", (row) => row.question.title, { show: (row) => link(row.question, "week", row.question.title) }],
    status("Decision", "decision", DECISIONS),
    ["Why", (row) => row.question.tested.reason[0]],
    ["Rests on", (row) => row.question.tested.evidence.replace("agreement", "agreement alone")],
    ["To do first", (row) => row.question.rows("todos")[0]?.todo[0]],
  ], rows))];
}
