// Shows one view at a time, as the address says: #question/view/part.
// Each has its title, and says whether it has anything to show of a question.
const holds = (...lists) => (question) => lists.some(question.has);
const VIEWS = {
  week: ["This week", (question) => projectView(question.form), () => new Set(questions.map((each) => each.project)).size > MOST_PROJECTS_OPEN],
  quality: ["Quality", qualityView, () => true],
  leaders: ["Who leads", leadersView, holds("systems", "rankings")],
  judges: ["Model judges", judgesView, holds("judges")],
  deliveries: ["Deliveries", deliveriesView, holds("deliveries")],
  changes: ["Changes", changesView, (question) => question.rows("periods").length > 1 || question.has("builds")],
  workers: ["Workers", workersView, holds("workers")],
  details: ["Details", detailsView, hasDetails],
  mistakes: ["Mistakes", mistakesView, holds("mistakes")],
  tasks: ["Tasks to send", tasksView, (question) => question.form.some(holds("queues"))],
  held: ["Held back", heldView, holds("held")],
  votes: ["Votes needed", votesView, holds("overlap")],
  controls: ["Controls", controlsView, holds("controls")],
  input: ["Input", inputView, holds("outcomes", "warnings")],
};
const OF_A_SLICE = ["quality", "workers", "mistakes", "tasks"];
const NOT_PRINTED = ["week", "mistakes", "held"];
const MOST_PRINTED_QUESTIONS = 12;
const viewsOf = (question) => Object.keys(VIEWS).filter((name) => (!about.slice || OF_A_SLICE.includes(name)) && VIEWS[name][2](question));
const [navigation, main, paper] = ["nav", "main", "#paper"].map((selector) => document.querySelector(selector));
// The overview keeps the question that was last open, and each address how far it was scrolled.
let lastQuestion = questions[0];
const scrolls = new Map();

function whereWeAre() {
  const [place, view, part] = location.hash.slice(1).split("/");
  const question = /^\d+$/.test(place) ? questions[place] : undefined;
  return { question, view: question && viewsOf(question).includes(view) ? view : "quality", part };
}

function content({ question, view, part }) {
  return element("article", null,
    element("h1", null, question ? `${question.title} · ${VIEWS[view][0]}` : "Can these labels ship?"),
    about.outdated && element("div", { class: "card stale" }, paragraph(bold("Some figures may be old or mixed.")), technical(about.outdated)),
    question ? VIEWS[view][1](question, part) : overview());
}

function showNavigation({ question, view }) {
  const shown = (lastQuestion = question ?? lastQuestion);
  const onchange = (event) => (location.hash = `${event.target.value}/${view}`);
  const current = (node, isCurrent) => Object.assign(node, { ariaCurrent: isCurrent ? "page" : null });
  navigation.replaceChildren(element("div", { class: "tabs" },
    current(element("a", { href: "#" }, "Overview"), !question),
    questions.length > 1 && element("select", { "aria-label": "Project and question", onchange },
      questions.map((each) => element("option", { value: each.place, selected: each === shown && "" }, each.title))),
    shown && viewsOf(shown).map((name) => current(link(shown, name, VIEWS[name][0]), question && name === view))));
}

function show(event) {
  if (event) scrolls.set(event.oldURL, scrollY);
  const [place, isChoosing] = [whereWeAre(), document.activeElement?.tagName === "SELECT"];
  showNavigation(place);
  main.replaceChildren(content(place));
  if (event) {
    (isChoosing ? navigation.querySelector("select") ?? main : main).focus({ preventScroll: true });
    scrollTo(0, scrolls.get(event.newURL) ?? 0);
  }
}

// From the overview, the whole report is printed. From any other view, that view is.
function print() {
  const place = whereWeAre();
  const all = place.question || questions.length > MOST_PRINTED_QUESTIONS ? [] : questions;
  isPrinting = true;
  paper.replaceChildren(content(place), ...all.flatMap((question) => viewsOf(question).filter((view) => !NOT_PRINTED.includes(view)).map((view) => content({ question, view }))));
  isPrinting = false;
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("beforeprint", print);
addEventListener("afterprint", () => paper.replaceChildren());
show();
