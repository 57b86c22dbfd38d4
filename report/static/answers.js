// Each kind's answers as a person reads them, and the errors that set one apart from the best.
const NO_MARKS = "(none)";
const LOOSE_OVERLAP = 0.3;
const TIGHT_OVERLAP = 0.5;
const MOST_DIFFED_WORDS = 400;
const PEN_COLOURS = ["#b3261e", "#14722f", "#9a6400", "#7b3fa0", "#00707a", "#c2185b"];

// An answer that was too long for the page is cut, and is then shown without its marks.
function marksIn(answer) {
  try {
    return answer == null || answer === NO_MARKS ? [] : JSON.parse(answer);
  } catch {
    return [];
  }
}

// Pairs each given mark with the due one that is most like it. A pair's error is null where it is right.
function paired(due, given, likeness, enough, exact) {
  const edges = d3.cross(due, given, (one, other) => ({ one, other, like: likeness(one, other), isSame: one.at(-1) === other.at(-1) }));
  const used = new Set();
  const pairs = d3.sort(edges.filter((edge) => edge.like >= enough), (edge) => -(edge.isSame && edge.like >= exact), (edge) => -edge.like)
    .filter(({ one, other }) => !used.has(one) && !used.has(other) && used.add(one).add(other));
  return [
    ...pairs.map(({ one, other, like, isSame }) => ({ due: one, given: other, error: !isSame ? "wrong_label_rate" : like < exact ? "wrong_boundary_rate" : null })),
    ...due.filter((mark) => !used.has(mark)).map((mark) => ({ due: mark, error: "missed_rate" })),
    ...given.filter((mark) => !used.has(mark)).map((mark) => ({ given: mark, error: "extra_rate" })),
  ];
}

const sharedLength = (one, other, from, to) => Math.max(Math.min(one[to], other[to]) - Math.max(one[from], other[from]), 0);
const spanOverlap = (one, other) => sharedLength(one, other, 0, 1) / (Math.max(one[1], other[1]) - Math.min(one[0], other[0]));

function boxOverlap(one, other) {
  const shared = sharedLength(one, other, 0, 2) * sharedLength(one, other, 1, 3);
  return shared / (d3.sum([one, other], (box) => (box[2] - box[0]) * (box[3] - box[1])) - shared);
}

// Offsets count words where no span of the question reaches past its text's last word, and else characters.
function piecesOf(question, text) {
  const wordsIn = (own) => own.match(/\S+\s*/g) ?? [];
  question.countsWords ??= [...question.rows("mistakes"), ...question.rows("queues")].every((row) =>
    !row.task_text || [row.label, row.best_label].flatMap(marksIn).every((span) => span[1] <= wordsIn(row.task_text).length));
  return question.countsWords ? wordsIn(text) : [...text];
}

function spanName(question, row, span) {
  const quoted = row.task_text && piecesOf(question, row.task_text).slice(span[0], span[1]).join("").trim();
  return `${span[2]} ${quoted ? `"${quoted}"` : `at ${span[0]} to ${span[1]}`}`;
}

function markedText(question, row, answer) {
  const [spans, pieces] = [marksIn(answer), piecesOf(question, row.task_text ?? "")];
  const isInText = spans.every((span, place) => span[1] <= pieces.length && span[0] >= (spans[place - 1]?.[1] ?? 0));
  if (!isInText || !row.task_text) return SHOWN.spans.written(question, row, answer);
  const best = marksIn(row.best_label).map(String);
  return [
    spans.map((span, place) => [
      pieces.slice(spans[place - 1]?.[1] ?? 0, span[0]).join(""),
      element("mark", { class: !best.includes(String(span)) && "differs" }, pieces.slice(span[0], span[1]).join(""), element("small", null, span[2])),
    ]),
    pieces.slice(spans.at(-1)?.[1] ?? 0).join(""),
  ];
}

// The best boxes are filled, and each worker's are outlines in one colour.
function drawnBoxes(best, votes) {
  const layers = [["Best", best], ...votes].map(([name, answer]) => [name, marksIn(answer)]);
  const all = layers.flatMap(([, boxes]) => boxes);
  if (!all.length) return "No boxes";
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => d3.extent(all.flatMap((box) => [box[axis], box[axis + 2]])));
  const margin = 0.03 * Math.max(right - left, bottom - top);
  const pen = (place) => PEN_COLOURS[(place - 1) % PEN_COLOURS.length];
  const svg = d3.create("svg").attr("class", "boxes").attr("role", "img").attr("aria-label", "The boxes by worker, over the best ones")
    .attr("viewBox", [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin]);
  layers.forEach(([name, boxes], place) => boxes.forEach(([x, y, farX, farY, label]) =>
    svg.append("rect").attr("x", x).attr("y", y).attr("width", farX - x).attr("height", farY - y)
      .attr("fill", place ? "none" : "#2563a840").attr("stroke", place ? pen(place) : "none").attr("stroke-dasharray", ["none", "5 2", "2 2"][(place - 1) % 3])
      .append("title").text(`${name}: ${label}`)));
  const key = layers.map(([name, boxes], place) => element("span", { class: "period", style: `color: ${place ? pen(place) : BLUE}` }, `${place ? "□" : "■"} ${name} (${boxes.length})`));
  return [svg.node(), element("span", { class: "note" }, key)];
}

// The fewest edits that turn the due words into the given ones.
function wordEdits(dueText, givenText) {
  const [due, given] = [dueText, givenText].map((text) =>
    (text === NO_MARKS ? "" : text).match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}'’]+/gu)?.slice(0, MOST_DIFFED_WORDS) ?? []);
  const differs = (n, m) => due[n].toLowerCase().replaceAll("’", "'") !== given[m].toLowerCase().replaceAll("’", "'");
  const costs = d3.range(due.length + 1).map((n) => d3.range(n, n + given.length + 1));
  due.forEach((_, n) => given.forEach((_, m) => (costs[n + 1][m + 1] = Math.min(costs[n][m] + differs(n, m), costs[n][m + 1] + 1, costs[n + 1][m] + 1))));
  const edits = [];
  for (let [n, m] = [due.length, given.length]; n || m; ) {
    if (n && m && costs[n][m] === costs[n - 1][m - 1] + differs(n - 1, m - 1)) edits.push({ error: differs(--n, --m) ? "changed_rate" : null, due: due[n], given: given[m] });
    else if (n && costs[n][m] === costs[n - 1][m] + 1) edits.push({ error: "dropped_rate", due: due[--n] });
    else edits.push({ error: "added_rate", given: given[--m] });
  }
  return edits.reverse();
}

const markedWords = (row, answer) => wordEdits(row.best_label ?? answer, answer).map(({ error, due, given }) =>
  [error ? [due && element("del", null, due), due && given && " ", given && element("ins", null, given)] : given, " "]);

// `written` is plain text, `drawn` is for the page, and `named` names one mark of an error.
const SHOWN = {
  spans: {
    written: (question, row, answer) => marksIn(answer).map((span) => spanName(question, row, span)).join(", ") || "No spans",
    drawn: markedText,
    edits: (due, given) => paired(marksIn(due), marksIn(given), spanOverlap, Number.MIN_VALUE, 1),
    named: spanName,
  },
  boxes: {
    written: (question, row, answer) => d3.rollups(marksIn(answer), (own) => own.length, (box) => box[4]).map(([label, n]) => `${n} × ${label}`).join(", ") || "No boxes",
    edits: (due, given) => paired(marksIn(due), marksIn(given), boxOverlap, LOOSE_OVERLAP, TIGHT_OVERLAP),
    named: (question, row, box) => `${box[4]} at ${+box[0].toPrecision(3)}, ${+box[1].toPrecision(3)}`,
  },
  text: {
    drawn: (question, row, answer) => (answer === row.best_label ? answer : markedWords(row, answer)),
    edits: wordEdits,
    named: (question, row, word) => `"${word}"`,
  },
};

const written = (question, row, answer) => answer != null && SHOWN[question.kind]?.written ? SHOWN[question.kind].written(question, row, answer) : answer;
const drawn = (question, row, answer) => answer != null && (SHOWN[question.kind]?.drawn ?? written)(question, row, answer);
const editsOf = (question, row) => (row.edits ??= SHOWN[question.kind]?.edits(row.best_label, row.label).filter((edit) => edit.error) ?? []);

function errorsInWords(question, row) {
  const name = (mark) => SHOWN[question.kind].named(question, row, mark);
  return d3.groups(editsOf(question, row), (edit) => edit.error).map(([error, own]) =>
    `${ERRORS[question.kind][error]}: ${own.map(({ due, given }) => [given, due].filter(Boolean).map(name).join(" for ")).join(", ")}.`).join(" ");
}

const byAnswer = (row) => d3.sort(d3.rollups(row.votes ?? [], (own) => own.map(([worker]) => worker).join(", "), ([, label]) => label), ([, own]) => -own.split(", ").length);
const moreVotes = (row) => (row.n_shown_votes > row.votes?.length ? `; and ${count(row.n_shown_votes - row.votes.length)} more` : "");

// These take a function that gives a row's question, since a form's queue has rows of several.
const bestColumn = (asked) => ["Best label", (row) => written(asked(row), row, row.best_label), {
  show: (row) => [drawn(asked(row), row, row.best_label), row.is_expert && " (by an expert)"],
}];

function votesColumn(asked) {
  const text = (row) => byAnswer(row).map(([answer, who]) => `${written(asked(row), row, answer)}: ${who}`).join("; ") + moreVotes(row);
  const show = (row) => {
    if (asked(row).kind === "boxes" && row.votes) return drawnBoxes(row.best_label, row.votes);
    return asked(row).kind === "text" ? byAnswer(row).map(([answer, who]) => element("div", null, bold(`${who}: `), markedWords(row, answer))) : text(row);
  };
  return ["Votes", text, { show }];
}
