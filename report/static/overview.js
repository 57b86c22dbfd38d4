// The first screen: ship or hold, and what to do this week.
const MOST_REASONS = 3;
const MOST_PROJECTS_OPEN = 6;
const urgency = (question) => (failsLately(question) ? 1 : { fail: 0, inconclusive: 2, pass: 3 }[question.tested.status]);
const TODO_VIEWS = { mend_input: "input", check_controls: "controls", look_into_change: "changes", weak_slice: "details", hold_labels: "quality", refuse_deliveries: "week" };

function decision(question) {
  const { whole, tested } = question;
  const reasons = plainly(tested.diagnosis).lay;
  const gates = question.rows("gates").filter((gate) => gate.is_decisive && gate.value != null).slice(0, 2);
  const periods = [["Whole project", whole.status], whole.latest_period && [`Latest period (${whole.latest_period})`, whole.latest_status]].filter(Boolean);
  return element("section", { class: "card decision" },
    element("h3", null, link(question, "quality", question.title), " ", decisionBadge(question)),
    whole.leaders && paragraph(bold(whole.leaders), " ", link(question, "details", "See the table")),
    paragraph(periods.map(([name, value]) => element("span", { class: "period" }, `${name}: `, badge(value, DECISIONS)))),
    tested.period !== "all" && note(`The decision is that of period ${tested.period}.`),
    paragraph(bold(EVIDENCE[tested.evidence])),
    bullets([
      ...gates.map((gate) => [
        `${gateTitle(gate.gate)} is ${gateFigure(gate)}, and must be ${gateLimit(gate)}. `, element("span", { class: "note" }, meaningOf(gateMetric(gate.gate))),
      ]),
      ...reasons.filter((reason) => !/^(Misses the limit|Not yet shown|Accuracy is (barely m|unm)easured|Workers can agree)/.test(reason)).slice(0, MOST_REASONS),
    ]));
}

function todosOf(form) {
  const todos = form.flatMap((question) => question.rows("todos").map((todo) => ({ ...todo, question }))).sort((one, other) => one.rank - other.rank);
  const item = ({ question, code, todo, is_of_form: isOfForm }) => {
    const isQueue = code.startsWith("send_");
    const view = TODO_VIEWS[code] ?? (isQueue ? "tasks" : "workers");
    return [form.length > 1 && !isOfForm && bold(`${question.name}: `), plainly(todo).lay.join(" "), " ", link(question, view, "Open", ...(isQueue ? [code.slice(5)] : []))];
  };
  return card(`To do this week in ${form[0].project}`, todos.length ? bullets(todos.map(item), "ol") : paragraph("Nothing needs doing."));
}

const DELIVERED = { pass: ["good", "Accept"], fail: ["bad", "Refuse"], inconclusive: ["open", "Not yet decided"] };

function deliveriesOf(question) {
  const rows = question.rows("deliveries");
  return rows.length > 0 && card(`Deliveries in ${question.title}`, list("deliveries", [
    ["Delivery", "delivery"], ["Decision", (row) => DELIVERED[row.status][1], { show: (row) => badge(row.status, DELIVERED) }],
    ["Why", (row) => plainly(row.diagnosis).lay.join(" ")],
    figure("Tasks", "n_tasks", count), figure("Checked", "n_checked", count), figure("To check", "n_to_check", count),
  ], rows));
}

function sideBySide(form) {
  const rows = form.flatMap((question) => {
    const found = Object.values(about.headlines).filter((each) => each.role === "agreement")
      .flatMap(({ comparison, metric }) => where(question.rows("metrics"), { comparison, metric, label: null }));
    return found.slice(0, 1).map(withInterval(() => question.name));
  });
  return card("The questions side by side",
    note("How well workers agree on each question, where 1 is always. Each kind of question has its own measure."), intervalChart("Agreement", rows));
}

function projectView(form) {
  const worstFirst = d3.sort(form, urgency);
  return [grid(worstFirst.map(decision), form.length > 1 && sideBySide(form)), [form.map(deliveriesOf), todosOf(form)]];
}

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
  if (forms.length <= MOST_PROJECTS_OPEN) {
    const parts = forms.map(projectView);
    return [source, grid(parts.map(([cards]) => [...cards.children])), parts.map(([, todos]) => todos)];
  }
  return [source, card(null, list("projects", [
    ["Project", "title", { show: (question) => link(question, "week", question.title) }],
    ["Decision", (question) => decisionBadge(question).lastChild.data, { show: decisionBadge }],
    ["Latest period", (question) => DECISIONS[question.whole.latest_status]?.[1]],
    ["Rests on", (question) => question.tested.evidence.replace("agreement", "agreement alone")],
    ["Why", (question) => plainly(question.tested.diagnosis).lay[0]],
    ["To do first", (question) => plainly(question.rows("todos")[0]?.todo ?? "").lay[0]],
  ], forms.flat()))];
}
