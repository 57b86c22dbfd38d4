// One name for each metric and status, and the package's sentences without its table names.
const SIGNS = { good: "✔", bad: "✖", open: "?", warn: "▲" };
const BADGES = {
  pass: ["good", "Pass"], fail: ["bad", "Fail"], inconclusive: ["open", "Unclear"],
  keep: ["good", "Keep"], remove: ["bad", "Remove"], retrain: ["warn", "Retrain"], needs_evidence: ["open", "Needs evidence"],
  yes: ["good", "Yes"], no: ["bad", "No"], unclear: ["open", "Unclear"],
};
const DECISIONS = { pass: ["good", "Ship"], fail: ["bad", "Hold"], inconclusive: ["open", "Hold: not proven"] };
const MIXED = { pass: ["warn", "Ship, but hold the newest"] };
const EVIDENCE = {
  experts: "Rests on an expert audit.",
  reviews: "Rests on what reviewers accepted and rejected.",
  controls: "Rests on control tasks, whose right answers are known. No expert has checked the labels that ship.",
  agreement: "Rests on agreement alone. Nothing has measured whether the labels are right.",
};
const LISTS = {
  aq_workers: "the list of workers", aq_control_tasks: "the list of controls", aq_changes: "the list of alerts",
  aq_confusion: "the chart of mix-ups", aq_slices: "the chart of slices", action_reason: "the reason",
  best_label: "the best label", best_value: "the best value", expert_audit: "expert audit", spot_check: "spot check",
};

function badge(value, names = BADGES) {
  const [tone, text] = names[value];
  return element("span", { class: `badge ${tone}` }, element("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `), text);
}

const failsLately = ({ tested }) => tested.status === "pass" && tested.finding_codes?.includes("latest_period_fails");
const decisionBadge = (question) => badge(question.tested.status, failsLately(question) ? MIXED : DECISIONS);

function headlineOf(row) {
  return Object.values(about.headlines).find((each) => each.comparison === row.comparison && each.metric === row.metric);
}

function metricTitle(row) {
  const model = row.judge_id ? ` (model ${row.judge_id})` : "";
  if (["prevalence", "share"].includes(row.metric)) return `Share of ${row.label}${model}`;
  const side = about.comparisons[row.comparison];
  const plain = capital(words(row.metric)) + (side && row.comparison !== "votes" ? `: ${side.title.toLowerCase()}` : "");
  return (headlineOf(row)?.title ?? plain) + (row.label ? `, for ${row.label}` : "") + model;
}

function gateMetric(gate) {
  const [name, ...label] = gate.split(":");
  const [comparison, metric] = Object.hasOwn(about.gates, name) ? about.gates[name] : [];
  return metric && { comparison, metric, label: label.join(":") };
}

const gateTitle = (gate) => (gate === "max_age_days" ? "Age of the newest vote, in days" : gateMetric(gate) ? metricTitle(gateMetric(gate)) : gate);
const meaningOf = (row) => (row ? headlineOf(row)?.report_note ?? about.meanings[row.metric] : "");

// Sentences that name a setting are for the engineer.
function plainly(text) {
  const named = text
    .replace(/(the limit: |be checked: |built-in limit \()([^.)]+)/g, (_, before, gates) =>
      before + gates.replace(/[a-z0-9_]+/g, (name) => (gateTitle(name) === name ? name : gateTitle(name).toLowerCase())))
    .replace(/\b[a-z]+(_[a-z]+)+\b/g, (name) => LISTS[name] ?? name);
  const sentences = named.split(/(?<=[.?]) (?=[A-Z0-9"])/);
  const isTechnical = (sentence) => /\baq_/.test(sentence);
  return { lay: sentences.filter((each) => !isTechnical(each)), technical: sentences.filter(isTechnical) };
}

function explained(text) {
  const parts = plainly(text);
  return [parts.lay.join(" "), parts.technical.length > 0 && technical(parts.technical.join(" "))];
}
