// One name for each metric and status. The package's sentences come in two parts: for the lead, and for the engineer.
const SIGNS = { good: "✔", bad: "✖", open: "?", warn: "▲" };
const BADGES = {
  keep: ["good", "Keep"], remove: ["bad", "Remove"], retrain: ["warn", "Retrain"], needs_evidence: ["open", "Needs evidence"],
  yes: ["good", "Yes"], no: ["bad", "No"], unclear: ["open", "Unclear"],
};
// A limit has a result. Only a question and a delivery have a decision.
const RESULTS = { pass: ["good", "Met"], fail: ["bad", "Missed"], inconclusive: ["open", "Unclear"] };
const DECISIONS = { fail: ["bad", "Hold"], partly: ["warn", "Ship, but hold a part"], inconclusive: ["open", "Hold: not proven"], pass: ["good", "Ship"] };
const DELIVERED = { pass: ["good", "Accept"], fail: ["bad", "Refuse"], inconclusive: ["open", "Not yet decided"] };
const EVIDENCE = {
  experts: "That rests on an expert audit.",
  reviews: "That rests on what reviewers accepted and rejected.",
  controls: "That rests on control tasks, whose right answers are known. No expert has checked the labels that ship.",
  agreement: "That rests on agreement alone. Nothing has measured whether the labels are right.",
};
const ERRORS = {
  spans: { missed_rate: "Missed", extra_rate: "Extra", wrong_label_rate: "Wrong label", wrong_boundary_rate: "Wrong ends" },
  boxes: { missed_rate: "Missed", extra_rate: "Extra", wrong_label_rate: "Wrong label", wrong_boundary_rate: "Loose box" },
  text: { dropped_rate: "Dropped words", added_rate: "Added words", changed_rate: "Changed words" },
};
const ERRORS_NOTE = "Against the known answer where there is one, and else the best label. Lower is better.";
const errorsOf = (question) => Object.entries(ERRORS[question.kind] ?? {});

function badge(value, names = BADGES) {
  const [tone, text] = names[value];
  return element("span", { class: `badge ${tone}` }, element("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `), text);
}

const heldParts = (question) => [question.whole, ...question.rows("periods")].filter((row) => row.is_held);
const decisionOf = (question) => (question.tested.status === "pass" && heldParts(question).length > 0 ? "partly" : question.tested.status);

const headlineOf = (row) => Object.values(about.headlines).find((each) => each.comparison === row.comparison && each.metric === row.metric);
const measureOf = (row) => about.measures[`${row.comparison} ${row.metric}`] ?? [capital(words(row.metric)), ""];

function metricTitle(row) {
  const model = row.judge_id ? ` (model ${row.judge_id})` : "";
  if (["prevalence", "share"].includes(row.metric)) return `Share of "${row.label}"${model}`;
  return measureOf(row)[0] + (row.label ? ` of "${row.label}"` : "") + model;
}

// What it means, and what is good.
function meaningOf(row, limit = headlineOf(row)?.built_in_limit) {
  const [, meaning, isError] = measureOf(row);
  if (limit != null) return `${meaning} Good is ${limit} or ${isError ? "less" : "more"}.`;
  return row.metric === "mean_rating" || /better\.$/.test(meaning) ? meaning : `${meaning} ${isError ? "Nearer to 0" : "Higher"} is better.`;
}

function gateMetric(gate) {
  const [name, ...label] = gate.split(":");
  const [comparison, metric] = Object.hasOwn(about.gates, name) ? about.gates[name] : [null, "age_of_the_newest_vote"];
  return { comparison, metric, label: label.join(":") };
}

const limitOf = (question, row) => question.rows("gates").find(({ gate }) => {
  const own = gateMetric(gate);
  return own.comparison === row.comparison && own.metric === row.metric && !own.label;
})?.threshold;
const gateTitle = (gate) => metricTitle(gateMetric(gate));
const explained = ([lay, settings]) => [lay, settings && technical(settings)];
const scorer = (name) => (name === "humans" ? "people" : name);
