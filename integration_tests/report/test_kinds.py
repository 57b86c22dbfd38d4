"""The report of every kind of question, and of one vendor's slice."""

import re

import pandas as pd
import pytest

from engines import AWKWARD_SETTINGS, awkward_inputs, with_designs
from harness import build
from reports import CODE, VIEWS, downloaded, go, written

PICTURES = {
    ("form", "stars", "details"): [
        "How the ratings are spread",
        "Who rates high or low",
        "Agreement on the order, by language",
    ],
    ("form", "issues", "details"): ["How common each option is", "Agreement on each option"],
    ("evaluation", "winner", "leaders"): ["Leaderboard by people", "Leaderboard by judge"],
    ("evaluation", "winner", "judges"): ["Model judge"],
    ("evaluation", "names", "details"): ["Agreement on each label's spans", "What goes wrong"],
    ("rows", "objects", "details"): ["Agreement on each label's boxes", "What goes wrong"],
    ("speech", "heard", "details"): ["What goes wrong"],
    ("systems", "score", "leaders"): ["Mean rating, by people"],
}
DECISIONS = {"pass": "Ship", "fail": "Hold", "inconclusive": "Hold: not proven"}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("kinds"), ["run"], **with_designs(awkward_inputs(200)), **AWKWARD_SETTINGS
    ).succeeded()


@pytest.fixture(scope="module")
def path(marts):
    return written(marts.directory)


@pytest.fixture(scope="module")
def places(marts):
    cards = marts.rows("aq_scorecard", period="all").sort_values(["project", "question"])
    return {(card.project, card.question): place for place, card in enumerate(cards.itertuples())}


def test_each_kind_has_its_pictures(visit, path, places):
    page = visit(path)
    for (project, question, view), titles in PICTURES.items():
        drawn = go(page, f"{places[project, question]}/{view}").locator("section:has(svg, .ranges) h3")
        assert set(titles) <= set(drawn.all_text_contents())


def test_no_view_speaks_in_code_or_is_wider_than_a_phone(visit, path, places):
    page = visit(path)
    page.set_viewport_size({"width": 390, "height": 800})
    for address in (f"{place}/{view}" for place in places.values() for view in VIEWS):
        assert not re.findall(CODE, go(page, address).inner_text()), address
        assert page.evaluate("document.documentElement.scrollWidth") == 390, address


def test_the_badge_the_reason_the_limits_and_the_todos_tell_one_story(visit, path, marts, places):
    page, seen = visit(path), set()
    for card in marts.rows("aq_scorecard", is_tested=True).itertuples():
        own = {"project": card.project, "question": card.question}
        main, todos = (
            go(page, f"{places[card.project, card.question]}/quality"),
            marts.rows("aq_todos", **own),
        )
        held = marts.rows("aq_scorecard", is_held=True, **own)["n_tasks"].sum()
        decision = "Ship, but hold a part" if held and card.status == "pass" else DECISIONS[card.status]
        assert main.locator(".decision h3").text_content().endswith(decision)
        assert todos["n"][todos["code"] == "hold_labels"].sum() == held and (held or card.status != "fail")
        has_way_out = todos["code"].isin(["lift_hold", "mend_input"]).any()
        assert has_way_out if card.status != "pass" else "lift_hold" not in set(todos["code"])
        deciding = main.locator("tr", has_text="It decides")
        if deciding.count():
            title, figure, _, result = deciding.locator("td").all_text_contents()[:4]
            reason = main.locator(".reason").text_content()
            assert reason.startswith(title) and figure in reason
            assert result[2:] == {"pass": "Met", "fail": "Missed", "inconclusive": "Unclear"}[card.status]
            seen.add(card.status)
    assert seen == set(DECISIONS)


@pytest.mark.parametrize(
    ("question", "error", "mark"),
    [
        (("rows", "objects"), "Missed", "svg.boxes rect"),
        (("speech", "heard"), "Dropped words", "del"),
        (("evaluation", "names"), "Missed", "td"),
    ],
)
def test_an_error_leads_to_its_answers_in_words(visit, path, places, question, error, mark):
    page = visit(path, f"{places[question]}/details")
    page.get_by_role("link", name=error, exact=True).press("Enter")
    page.locator(f"[data-name=mistakes] {mark}").first.wait_for()
    assert downloaded(page, "Download the list")["What differs"].str.contains(f"{error}: ").all()


def test_a_leaderboards_download_has_its_intervals_as_numbers(visit, path, marts, places):
    found = downloaded(visit(path, f"{places['evaluation', 'winner']}/leaders"), "Download the list")
    found = found[found["Scored by"] == "people"].set_index("Item")[
        ["Score, from", "Score, to", "At best", "At worst"]
    ]
    due = marts.rows("aq_rankings", project="evaluation", ranked_by="humans").set_index("item")[
        ["ci_low", "ci_high", "rank_low", "rank_high"]
    ]
    assert found.to_numpy(float) == pytest.approx(
        due.loc[found.index.str.lstrip("'")].to_numpy(float), abs=1e-6
    )


def test_spans_are_marked_in_their_text(visit, tmp_path):
    text = "\U0001f600 Ann met Bo"
    spans = {"w0": '[[2,5,"PER"],[10,12,"PER"]]', "w1": '[[2,5,"PER"],[10,12,"PER"]]', "w2": '[[2,5,"ORG"]]'}
    answers = pd.DataFrame(
        [(task, *each, text) for task in range(9) for each in spans.items()],
        columns=["task_id", "worker_id", "label", "task_text"],
    )
    build(tmp_path, ["run"], aq_annotations=answers, aq_questions={"label": {"kind": "spans"}}).succeeded()
    first = visit(written(tmp_path), "0/mistakes").locator("tbody tr").first
    assert first.locator("mark").all_text_contents() == ["AnnORG", "AnnPER", "BoPER"]
    assert 'Wrong label: ORG "Ann" for PER "Ann". Missed: PER "Bo".' in first.text_content()


def test_a_forms_queue_has_a_row_for_each_question_in_doubt(visit, path, marts, places):
    found = downloaded(visit(path, f"{places['form', 'stars']}/tasks/relabel"), "Download to send out")
    queue = marts.rows("aq_queue", project="form", queue="relabel")
    assert sorted(zip(found["task_id"], found["question"], strict=True)) == sorted(
        (row.task_id, name) for row in queue.itertuples() for name in row.questions.split("|")
    )


def test_a_vendors_report_holds_only_their_workers(visit, marts):
    path = written(marts.directory, "--slice", "vendor=south", name="south.html")
    data = "".join(re.findall(r'application/json"[^>]*>(.*?)</script>', path.read_text()))
    # The simulated team gives the odd numbers to this vendor.
    assert set(re.findall(r"\br0\d\b", data)) == {"r01", "r03", "r05", "r07"}
    assert [word for word in ["north", "guesser", '"lenient', "spammer"] if word in data] == []
    for view in ["", "0/quality", "0/tasks", "0/workers/0", "0/workers"]:
        page = visit(path, view)
    assert page.locator("tbody tr").count() == 4
