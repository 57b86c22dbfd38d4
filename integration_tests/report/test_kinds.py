"""The report of every kind of question, and of one vendor's slice."""

import re

import pytest

from engines import AWKWARD_SETTINGS, awkward_inputs, with_designs
from harness import build
from reports import VIEWS, downloaded, written

PICTURES = {
    "stars": ["How the ratings are spread", "Who rates high or low", "Agreement on the order, by language"],
    "score": ["How the ratings are spread"],
    "issues": ["How common each option is", "Agreement on each option"],
    "winner": ["Leaderboard by people", "Leaderboard by judge", "Model judge"],
    "names": ["Agreement on each label's spans", "What goes wrong"],
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("kinds"), ["run"], **with_designs(awkward_inputs(200)), **AWKWARD_SETTINGS
    ).succeeded()


@pytest.fixture(scope="module")
def path(marts):
    return written(marts.directory)


@pytest.mark.parametrize("question", PICTURES)
def test_each_kind_has_its_pictures(visit, path, marts, question):
    place = list(
        marts.rows("aq_scorecard", period="all").sort_values(["project", "question"])["question"]
    ).index(question)
    for view in VIEWS:
        assert not re.search(
            r"aq_|undefined|NaN|\bnull\b", visit(path, f"{place}/{view}").locator("main").inner_text()
        )
    drawn = visit(path, f"{place}/details").locator("section:has(svg) h3").all_text_contents()
    assert set(PICTURES[question]) <= set(drawn)


def test_a_forms_queue_has_a_row_for_each_question_in_doubt(visit, path, marts):
    found = downloaded(visit(path, "2/tasks/relabel"), "Download to send out")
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
