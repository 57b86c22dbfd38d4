"""The report of single labels, with hostile text in every name."""

import re
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from cases import controls, projects, random_project, stack, votes
from harness import Build, build
from reports import CODE, VIEWS, downloaded, go, report, rows, written

SCRIPT = "</script><script>document.title='ran'</script>"
IMAGE = "<img src=x onerror=\"document.title='ran'\">"
LABELS = {"a": "</script><!--", "b": 'a.b[0] "it\'s"', "c": "={{ 7*7 }}", "d": "constructor"}
HOSTILE, BARE, EMPTY = SCRIPT, "bare", "empty"
BATCHES = {"b0": "<b>9", "b1": "<b>10", "b2": "<b>11"}
SETTINGS = {
    "aq_accept_warnings": ["audit_not_random"],
    "aq_relabel_budget": 0.25,
    "aq_columns": {"worker_id": "who"},
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    answers, experts = random_project(1, [0.4, 0.3, 0.2, 0.1], (3, 5))
    collapsed = votes(["abcd", "bcda"] * 40, prefix="-late").assign(batch="b2")
    suspect = votes(["bbbbbb"]).assign(task_id=IMAGE, control_label="a", batch="b0")
    spammer = controls("abcd" * 15, "a" * 60).assign(worker_id=IMAGE, batch="b0")
    spammer["task_id"] += "x"
    answers = stack(answers, collapsed, suspect, spammer, votes(["aab", "-"], prefix="undated"))
    hostile = answers.replace({"label": LABELS, "control_label": LABELS, "batch": BATCHES}).assign(
        task_text="=" + IMAGE + answers["task_id"]
    )
    return build(
        tmp_path_factory.mktemp("report"),
        ["run"],
        aq_annotations=projects({HOSTILE: hostile, BARE: votes("a,b,a"), EMPTY: votes("-")}).rename(
            columns={"worker_id": "who"}
        ),
        aq_expert_labels=projects({HOSTILE: experts.replace({"label": LABELS})}),
        **SETTINGS,
    ).succeeded()


@pytest.fixture(scope="module")
def path(marts):
    return written(marts.directory)


def test_the_first_screen_decides_and_lists_the_week(visit, path, marts):
    page = visit(path)
    decisions = {"fail": "Hold", "inconclusive": "Hold: not proven"}
    for card in marts.rows("aq_scorecard", period="all").itertuples():
        assert (
            page.locator(".decision h3", has_text=card.project)
            .text_content()
            .endswith(decisions[card.status])
        )
    todos = marts.rows("aq_todos", project=HOSTILE).sort_values("rank")
    assert page.locator("ol").first.locator("li").all_text_contents() == [
        f"{todo} Open" for todo in todos["todo"]
    ]
    assert (
        list(todos["code"][:3]) == ["hold_labels", "lift_hold", "check_controls"]
        and IMAGE in todos["todo"].iloc[2]
    )
    assert todos.set_index("code")["n"]["send_relabel"] == len(
        marts.rows("aq_queue", project=HOSTILE, queue="relabel")
    )


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_plain_text_and_fits_a_phone(visit, path, view):
    for question in range(3):
        page = visit(path, f"{question}/{view}")
        assert page.title() == "Annotation quality report" and page.locator("img").count() == 0
        assert not re.search(CODE, page.locator("main").inner_text())
        assert page.locator("body > nav [aria-current=page]").count() == 1
    page.set_viewport_size({"width": 390, "height": 800})
    page = visit(path, f"0/{view}")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("document.documentElement.scrollHeight") < 8000


def test_figures_and_charts_equal_the_marts(visit, path, marts):
    page, card = visit(path, "0/quality"), marts.row("aq_scorecard", project=HOSTILE, period="all")
    for name in ["shipped_accuracy", "control_accuracy", "fleiss_kappa"]:
        assert page.locator(f"[data-name={name}] b").text_content() == f"{card[name]:.3f}"
    trend = page.locator("section:has([data-name=fleiss_kappa]) svg")
    assert trend.locator("[aria-label='x-axis tick label'] text").all_text_contents() == list(
        BATCHES.values()
    )
    assert (
        trend.locator(".alerts path").count()
        == len(marts.rows("aq_changes", project=HOSTILE, metric="fleiss_kappa", is_alert=True))
        > 0
    )
    matrix = visit(path, "0/details").locator("section", has_text="Mix-ups: answers to control tasks")
    cells = marts.rows("aq_confusion", project=HOSTILE, period="all", comparison="vote_vs_control")
    assert set(matrix.locator("td[title]").evaluate_all("all => all.map(cell => cell.title)")) == {
        f"{cell.reference_label} as {cell.assigned_label}: {cell.n}" for cell in cells.itertuples()
    }


def test_a_list_is_whole_and_can_be_searched_and_sorted_by_keyboard(visit, path, marts):
    page, queue = (
        visit(path, "0/tasks/relabel"),
        marts.rows("aq_queue", project=HOSTILE, queue="relabel").sort_values("rank"),
    )
    whole = downloaded(page, "Download the list")
    assert len(rows(page, "relabel")) == 25 < len(queue)
    assert list(whole["Task"].str.lstrip("'")) == list(queue["task_id"])
    assert whole["Text"].str.startswith("'=<img").all()
    page.locator("th", has_text="Place").locator("[tabindex]").press("Enter")
    page.keyboard.press("Enter")
    page.locator("th[aria-sort=descending]").wait_for()
    assert rows(page, "relabel")[0][0] == str(len(queue))
    task = queue["task_id"].iloc[30]
    page.get_by_label("Search").fill(task + " ")
    page.get_by_text("filtered from").wait_for()
    (row,) = (row for row in rows(page, "relabel") if row[1] == task)
    for vote in marts.rows("aq_votes", project=HOSTILE, task_id=task).itertuples():
        assert re.search(re.escape(vote.label) + f": [^;]*{vote.worker_id}", row[4])


def test_a_downloaded_queue_comes_back_as_an_input(visit, path, marts, tmp_path):
    queue = downloaded(visit(path, "0/tasks/relabel"), "Download to send out")
    assert "verdict" not in queue
    queue.assign(worker_id="new", label="constructor").to_csv(tmp_path / "in_queue.csv", index=False)
    shutil.copy(marts.directory / "aq_annotations.csv", tmp_path / "in_first.csv")
    later = build(
        tmp_path,
        ["run", "--select", "+aq_input_report", "+aq_tasks"],
        aq_annotations=tmp_path / "in_*.csv",
        **SETTINGS,
    ).succeeded()
    before, after = (
        built.rows("aq_tasks", project=HOSTILE).set_index("task_id")["n_votes"] for built in (marts, later)
    )
    assert (after - before).value_counts(dropna=False).to_dict() == {
        1: len(queue),
        0: len(before) - len(queue),
    }


def test_a_worker_has_a_page_that_can_be_recounted(visit, path, marts):
    page = visit(path, "0/workers")
    page.get_by_role("link", name=IMAGE).press("Enter")
    page.locator("h2").wait_for()
    assert (
        "60 answers against the known answers of control tasks: 15 right (25%)"
        in page.locator("main").inner_text()
    )
    assert "Always the same answer" in page.locator("main").inner_text()
    page = visit(path, "0/workers")
    page.get_by_role("link", name="w1", exact=True).click()
    own = marts.rows("aq_votes", project=HOSTILE, worker_id="w1").query("label != best_label")
    examples = page.locator("section", has_text="Tasks on which they differ").locator("td[data-title=Task]")
    examples.first.wait_for()
    assert set(downloaded(page, "Download the list")["Task"].str.lstrip("'")) == set(own["task_id"])


def test_a_mix_up_leads_to_its_answers(visit, path, marts):
    page = visit(path, "0/details")
    cell = f"{LABELS['a']} as {LABELS['b']}"
    page.locator("section", has_text="Mix-ups: votes against verdicts").get_by_role("link", name=cell).press(
        "Enter"
    )
    page.locator("[data-name=mistakes]").wait_for()
    cell = marts.row(
        "aq_confusion",
        project=HOSTILE,
        period="all",
        comparison="vote_vs_verdict",
        reference_label=LABELS["a"],
        assigned_label=LABELS["b"],
    )
    found = downloaded(page, "Download the list")
    assert len(found) == cell["n"] and set(found["Their answer"]) == {LABELS["b"]}


def test_going_back_keeps_the_search_and_the_project(visit, path):
    page = visit(path, "0/workers")
    page.get_by_label("Search").fill("img")
    page.get_by_text("filtered from").wait_for()
    page.get_by_role("link", name=IMAGE).click()
    page.locator("h2").wait_for()
    page.go_back()
    assert page.get_by_label("Search").input_value() == "img" and len(rows(page, "workers")) == 1
    go(page, "1/quality")
    go(page, "")
    assert page.get_by_label("Project and question").input_value() == "1"


def test_a_view_with_nothing_to_say_is_left_out(visit, path):
    tabs = [
        set(visit(path, f"{place}/quality").locator("body > nav a").all_text_contents()) for place in (0, 1)
    ]
    assert {"Changes", "Controls", "Held back"} <= tabs[0] - tabs[1] and "Who leads" not in tabs[0]


def test_the_held_tasks_and_the_targets_are_the_marts(visit, path, marts):
    held = downloaded(visit(path, "0/held"), "Download the list")
    assert len(held) == marts.row("aq_todos", project=HOSTILE, code="hold_labels")["n"]
    plan = marts.row("aq_overlap_plan", project=HOSTILE, n_votes=1)
    targets = downloaded(visit(path, "0/votes"), "Download the list").set_index("Right verdicts")[
        "Votes a task"
    ]
    assert (
        targets["0.9"] == ("Over 15" if pd.isna(plan["votes_needed"]) else str(int(plan["votes_needed"])))
        and len(targets) == 6
    )


def test_print_holds_every_view_within_a4(visit, path):
    page = visit(path)
    page.set_viewport_size({"width": 688, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert {f"{HOSTILE} · {view}" for view in ("Quality", "Workers", "Details", "Input")} < set(
        page.locator("#paper h1").all_text_contents()
    )
    ends = page.locator("#paper :is(svg, table, .ranges)").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().right)"
    )
    assert len(ends) > 20 and 0 < min(ends) <= max(ends) <= 688


def test_a_list_past_the_limit_says_so(visit, marts, tmp_path):
    with duckdb.connect(shutil.copy(marts.database, tmp_path)) as connection:
        connection.execute("""
            create or replace table aq_workers as
            select worker.* replace ('w' || i as worker_id)
            from (from aq_workers where period = 'all' and project like '<%' limit 1)
                as worker, range(20005) as ids (i)""")
    shown = visit(written(tmp_path), "0/workers").locator(".left-out").inner_text()
    assert "first 20,000 of 20,005" in shown and "aq_export" in shown


def test_a_report_of_one_project_holds_no_other(marts):
    text = written(marts.directory, "--project", BARE, name="bare.html").read_text()
    assert [
        word for word in ["late7", "document.title", '"empty","label"', "aq_annotations.csv"] if word in text
    ] == []


def test_a_later_partial_build_sets_the_status_and_is_pointed_out(visit, marts, tmp_path):
    shutil.copy(marts.database, tmp_path)
    weeks = {"2026-01-05": ["aaa", "bbb"] * 300, "2026-01-12": ["aab", "bba"] * 20}
    answers = stack(*(votes(tasks, day).assign(submitted_at=day) for day, tasks in weeks.items()))
    settings = {
        "aq_gate_period": "latest",
        "aq_as_of": "2026-01-23",
        "aq_max_age_days": 3,
        "aq_confidence": 0.8,
    }
    later = build(tmp_path, ["run", "--selector", "aq_gates"], aq_annotations=answers, **settings).succeeded()
    assert later.row("aq_scorecard", period="all")["status"] == "pass"
    exported = build(tmp_path, ["run-operation", "aq_export", "--args", f"{{directory: '{tmp_path}'}}"])
    warning = "earlier build than the others: aq_boxes, aq_control_tasks, aq_credibility,"
    assert warning in exported.output and warning in report(tmp_path).stderr
    page = visit(tmp_path / "report.html")
    assert (
        warning in page.locator(".stale").text_content()
        and "80% confidence" in page.locator("main").inner_text()
    )
    assert page.locator(".decision h3").text_content() == "Your labels ✖ Hold"
    assert "Age of the newest vote is 11, which misses" in page.locator(".decision").inner_text()


def test_the_schema_is_asked_for_only_when_several_hold_marts(marts: Build, tmp_path: Path) -> None:
    database = shutil.copy(marts.database, tmp_path / "shop.duckdb")
    with duckdb.connect(database) as connection:
        tables = connection.sql(
            "select table_name from duckdb_tables() where table_name like 'aq%'"
        ).fetchall()
        connection.execute('create schema "my marts"')
        for (name,) in tables:
            connection.execute(f"""create table "my marts".{name} as from {name} where project = '{BARE}'""")
    assert "main, my marts. Name one with --schema" in report(tmp_path, AQ_DATABASE=str(database)).stderr
    assert (
        report(tmp_path, "--database", database, "--schema", "my marts", "--output", "a.html").returncode == 0
    )
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count('class="question"') == 1


def test_failures_say_what_to_do_and_keep_the_old_report(marts: Build, tmp_path: Path) -> None:
    def refusal(*arguments: object, **environment: str) -> str:
        run = report(tmp_path, *arguments, **environment)
        assert run.returncode == 1 and "Traceback" not in run.stderr, run.stderr
        assert (tmp_path / "report.html").read_text() == "old"
        return run.stderr

    (tmp_path / "report.html").write_text("old")
    database = tmp_path / "annotation_quality.duckdb"
    assert "does not exist" in refusal()
    with duckdb.connect(database):
        assert "is locked" in refusal()
    assert "holds no scorecard" in refusal()
    with duckdb.connect(database) as connection:
        connection.execute("create table aq_scorecard (project text)")
    assert "incomplete or out of date" in refusal()
    assert "cannot be opened" in refusal("--database", "report.html", "--output", "other.html")
    assert "or the database" in refusal("--output", database)
    assert "There is no project x" in refusal("--database", marts.database, "--project", "x")
    assert "There is no slice a=b" in refusal("--database", marts.database, "--slice", "a=b")
    assert "Cannot write" in refusal("--database", marts.database, "--output", "no/report.html")
    (tmp_path / "jinja2.py").write_text("raise ModuleNotFoundError(name='jinja2')")
    assert "requirements-report.txt" in refusal("--database", marts.database, PYTHONPATH=str(tmp_path))
