// The report's data, and the pieces that every view is built from. Users' text only ever becomes a text node.
const about = JSON.parse(document.getElementById("about").textContent);

// A question's lists are parsed when they are first asked for.
const questions = [...document.querySelectorAll("script.question")].map((source, place) => {
  const [project, name] = about.questions[place];
  const parsed = {};
  let lists;
  const rows = (list) => {
    const all = list in about.first[place] ? about.first[place] : (lists ??= JSON.parse(source.textContent));
    const { columns = [], rows = [] } = all[list] ?? {};
    return (parsed[list] ??= rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]))));
  };
  // The package calls a project `default` and a question `label` where the input names none.
  const title = [project !== "default" && project, name !== "label" && name].filter(Boolean).join(": ") || "Your labels";
  return {
    place, project, name, title, rows,
    has: (list) => rows(list).length > 0,
    get kind() { return rows("cards")[0].kind; },
    get whole() { return rows("cards")[0]; },
    get tested() { return rows("cards").find((card) => card.is_tested); },
    get form() { return questions.filter((other) => other.project === project); },
  };
});

let isPrinting = false;

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const paragraph = (...text) => element("p", null, ...text);
const note = (...text) => element("p", { class: "note" }, ...text);
const bold = (...text) => element("b", null, ...text);
const card = (title, ...body) => element("section", { class: "card" }, title && element("h3", null, title), ...body);
const grid = (...cards) => element("div", { class: "grid" }, ...cards);
const bullets = (items, tag = "ul") => element(tag, null, items.map((item) => element("li", null, item)));
const address = (question, view, ...more) => ["#" + question.place, view, ...more].join("/");
const link = (question, view, text, ...more) => element("a", { href: address(question, view, ...more) }, text);
const technical = (...text) => element("details", null, element("summary", null, "For your engineer"), paragraph(...text));

const where = (rows, equal) => rows.filter((row) => Object.entries(equal).every(([name, value]) => row[name] === value));
const count = (value) => (value == null ? "–" : value.toLocaleString("en"));
const counted = (n, thing) => `${count(n)} ${thing}${n === 1 ? "" : "s"}`;
// A half goes up, as in the package's sentences.
const rounded = (value, digits) => (Math.sign(value) * Math.round(+(Math.abs(value) * 10 ** digits).toFixed(6)) / 10 ** digits + 0).toFixed(digits);
const score = (value) => (value == null ? "–" : rounded(value, 3));
const percent = (value) => (value == null ? "–" : `${rounded(100 * value, 0)}%`);
const tenths = (value) => (value == null ? "–" : rounded(value, 1));
const money = (value) => (value == null ? "–" : rounded(value, value < 0.1 ? 3 : 2));
const range = (low, high, format = score) => (low == null || high == null ? "" : `${format(low)} to ${format(high)}`);
const rangeNote = (low, high, format) => low != null && high != null && element("span", { class: "note" }, `(${range(low, high, format)})`);
const words = (name) => name?.replaceAll("_", " ") ?? "";
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
