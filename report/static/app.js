// Shows one view at a time, as the address says: #question/view/part.
const VIEWS = {
  week: ["This week", (question) => projectView(question.form)],
  quality: ["Quality", qualityView],
  changes: ["Changes", changesView],
  workers: ["Workers", workersView],
  tasks: ["Tasks to send", tasksView],
  controls: ["Controls", controlsView],
  details: ["Details", detailsView],
  input: ["Input", inputView],
};
const OF_A_SLICE = ["quality", "workers", "tasks"];
const MOST_PRINTED_QUESTIONS = 12;
const views = Object.keys(VIEWS).filter((name) => !about.slice || OF_A_SLICE.includes(name));
const [navigation, main, paper] = ["nav", "main", "#paper"].map((selector) => document.querySelector(selector));

function whereWeAre() {
  const [place, view, part] = location.hash.slice(1).split("/");
  return { question: /^\d+$/.test(place) ? questions[place] : undefined, view: views.includes(view) ? view : "quality", part };
}

function content({ question, view, part }) {
  return element("article", null,
    element("h1", null, question ? `${question.title} · ${VIEWS[view][0]}` : "Can these labels ship?"),
    about.outdated && element("div", { class: "card stale" }, paragraph(bold("Some figures may be old or mixed.")), technical(about.outdated)),
    question ? VIEWS[view][1](question, part) : overview());
}

function showNavigation({ question, view }) {
  const shown = question ?? questions[0];
  const onchange = (event) => (location.hash = `${event.target.value}/${view}`);
  const current = (node, isCurrent) => Object.assign(node, { ariaCurrent: isCurrent ? "page" : null });
  navigation.replaceChildren(element("div", { class: "tabs" },
    current(element("a", { href: "#" }, "Overview"), !question),
    questions.length > 1 && element("select", { "aria-label": "Project and question", onchange },
      questions.map((each) => element("option", { value: each.place, selected: each === shown && "" }, each.title))),
    shown && views.map((name) => current(link(shown, name, VIEWS[name][0]), question && name === view))));
}

function show(event) {
  const [place, isChoosing] = [whereWeAre(), document.activeElement?.tagName === "SELECT"];
  showNavigation(place);
  main.replaceChildren(content(place));
  if (event) {
    (isChoosing ? navigation.querySelector("select") ?? main : main).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

// From the overview, the whole report is printed. From any other view, that view is.
function print() {
  const place = whereWeAre();
  const all = place.question || questions.length > MOST_PRINTED_QUESTIONS ? [] : questions;
  isPrinting = true;
  paper.replaceChildren(content(place), ...all.flatMap((question) => views.filter((view) => view !== "week").map((view) => content({ question, view }))));
  isPrinting = false;
}

addEventListener("hashchange", show);
addEventListener("beforeprint", print);
addEventListener("afterprint", () => paper.replaceChildren());
show();
