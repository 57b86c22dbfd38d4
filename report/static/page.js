// The report's data, and the pieces that every view is built from. Users' text only ever becomes a text node.
const about = JSON.parse(document.getElementById("about").textContent);

// A question's lists are parsed when they are first asked for.
const questions = [...document.querySelectorAll("script.question")].map((source, place) => {
  const [project, name] = about.questions[place];
  const parsed = {};
  let lists;
  const rows = (list) => {
    lists ??= JSON.parse(source.textContent);
    const { columns = [], rows = [] } = lists[list] ?? {};
    return (parsed[list] ??= rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]))));
  };
  return {
    place, project, name, rows,
    title: name === "label" ? project : `${project}: ${name}`,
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
const link = (question, view, text, ...more) => element("a", { href: ["#" + question.place, view, ...more].join("/") }, text);
const technical = (...text) => element("details", null, element("summary", null, "For your engineer"), paragraph(...text));

const where = (rows, equal) => rows.filter((row) => Object.entries(equal).every(([name, value]) => row[name] === value));
const count = (value) => (value == null ? "–" : value.toLocaleString("en"));
const counted = (n, thing) => `${count(n)} ${thing}${n === 1 ? "" : "s"}`;
const score = (value) => (value == null ? "–" : value.toFixed(3));
const percent = (value) => (value == null ? "–" : `${Math.round(100 * value)}%`);
const range = (low, high, format = score) => (low == null || high == null ? "" : `${format(low)} to ${format(high)}`);
const words = (name) => name?.replaceAll("_", " ") ?? "";
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
