"""The HTML report, written by its command from simulated labels and opened in headless Chromium."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

import duckdb
import pandas as pd
import pytest

from cases import controls, projects, random_project, stack, votes
from harness import ROOT, Build, build

SCRIPT = "</script><script>document.title='ran'</script>"
IMAGE = "<img src=x onerror=\"document.title='ran'\">"
LABELS = {"a": "</script><!--", "b": 'a.b[0] "it\'s"', "c": "{{ 7*7 }}", "d": "constructor"}
HOSTILE, BARE, EMPTY = SCRIPT, "bare", "empty"
BATCHES = {"b0": "<b>9", "b1": "<b>10", "b2": "<b>11"}


@pytest.fixture(scope="module")
def marts(tmp_path_factory: pytest.TempPathFactory) -> Build:
    answers, experts = random_project(1, [0.4, 0.3, 0.2, 0.1], (3, 5))
    collapsed = votes(["abcd", "bcda"] * 40, prefix="late").assign(batch="b2")
    suspect = votes(["bbbbbb"]).assign(task_id=IMAGE, control_label="a", batch="b0")
    spammer = controls("abcd" * 15, "a" * 60).assign(worker_id=IMAGE, batch="b0")
    spammer["task_id"] += "x"
    answers = stack(answers, collapsed, suspect, spammer, votes(["aab", "-"], prefix="undated"))
    hostile = answers.replace({"label": LABELS, "control_label": LABELS, "batch": BATCHES})
    return build(
        tmp_path_factory.mktemp("report"),
        ["run"],
        aq_annotations=projects({HOSTILE: hostile, BARE: votes("a,b,a"), EMPTY: votes("-")}),
        aq_expert_labels=projects({HOSTILE: experts.replace({"label": LABELS})}),
        aq_accept_warnings=["audit_not_random"],
    ).succeeded()


def report(directory: Path, *arguments: object, **environment: str) -> "subprocess.CompletedProcess[str]":
    """Runs the command from outside the package, as a consumer does."""
    return subprocess.run(
        [sys.executable, ROOT / "report", *map(str, arguments)],
        cwd=directory,
        env=os.environ | {"AQ_DATABASE": ""} | environment,
        capture_output=True,
        encoding="utf-8",
    )


class Tree(HTMLParser):
    """Chromium's dump of the page, as elements."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.path = [Element("root")]
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.path[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in ("meta", "img"):
            self.path.append(element)

    def handle_endtag(self, tag: str) -> None:
        self.path.pop()

    def handle_data(self, data: str) -> None:
        SubElement(self.path[-1], "data").text = data


@dataclass
class Page:
    root: Element
    console: list[str]
    requests: list[dict[str, str]]

    def project(self, name: str) -> Element:
        (article,) = (one for one in self.root.iter("article") if text(one.find("h2")).startswith(name))
        return article


def opened(path: Path) -> Page:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    log = path.with_name("network.json")
    flags = """headless disable-gpu disable-quic no-first-run disable-background-networking
        disable-component-update disable-sync enable-logging=stderr virtual-time-budget=10000
        window-size=1240,900 dump-dom"""
    options = [*flags.split(), f"user-data-dir={path.with_name('profile')}", f"log-net-log={log}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("no-sandbox")
    command = [chromium, *(f"--{option}" for option in options), path.as_uri()]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    events = [event.get("params", {}) for event in json.loads(log.read_text())["events"]]
    return Page(
        Tree(run.stdout).path[0],
        [line for line in run.stderr.splitlines() if ":CONSOLE" in line],
        [event for event in events if "url" in event and "initiator" in event],
    )


def text(element: Element | None) -> str:
    assert element is not None
    return " ".join("".join(element.itertext()).split())


def table(element: Element, name: str) -> list[list[str]]:
    rows = element.findall(f".//table[@class='{name}']//tr[td]")
    return [[text(cell) for cell in row.iter("td")] for row in rows]


def drawn(element: Element, role: str) -> Iterator[Element]:
    """The SVG elements that Vega drew in this role."""
    return (mark for group in element.iter("g") if role in group.get("class", "") for mark in group)


@pytest.fixture(scope="module")
def page(marts: Build) -> Page:
    run = report(marts.directory)
    assert run.returncode == 0, run.stderr
    return opened(marts.directory / "report.html")


def test_every_chart_is_drawn_without_errors(page: Page) -> None:
    charts = page.project(HOSTILE).findall(".//div[@class='chart']")
    # Six trends, the labels' shares, five matrices, three histograms, the skills and the overlap curve.
    assert len(charts) == 17
    assert all(list(drawn(chart, "role-mark")) for chart in charts)
    assert page.console == []


def test_nothing_is_loaded_from_outside(page: Page) -> None:
    # Chromium's own requests have no origin; the page's would have one.
    assert [request for request in page.requests if request["initiator"] != "not an origin"] == []
    links = [node.get(name) for node in page.root.iter() for name in ("src", "href") if name in node.attrib]
    assert set(links) == {"#top", "#project-1", "#project-2", "#project-3"}
    assert "default-src 'none'" in page.root.findall(".//meta[@http-equiv]")[0].attrib["content"]


def test_users_text_stays_text(page: Page) -> None:
    project = page.project(HOSTILE)
    assert text(page.root.find(".//title")) == "Annotation quality report"
    assert page.root.find(".//img") is None
    assert table(page.root, "index")[0][0] == SCRIPT
    assert [IMAGE, LABELS["a"], LABELS["b"], "6", "0.000"] in table(project, "controls")
    assert IMAGE in [row[0] for row in table(project, "workers")]
    matrix = project.findall(".//*[@data-comparison]")[0]
    assert {text(label) for label in drawn(matrix, "role-axis-label")} == set(LABELS.values())


def test_figures_equal_the_marts(page: Page, marts: Build) -> None:
    project = page.project(HOSTILE)
    card = marts.row("aq_scorecard", project=HOSTILE, period="all")
    assert text(project.find("h2")) == f"{HOSTILE} {card['status']}"
    assert text(project.find(".//p[@class='advice']")) == card["advice"]
    figures = {node.attrib["data-name"]: text(node.find("b")) for node in project.findall(".//p[@data-name]")}
    names = [
        "shipped_accuracy",
        "control_accuracy",
        "expert_accuracy",
        "credibility",
        "fleiss_kappa",
        "consistency",
    ]
    assert figures == {name: f"{card[name]:.3f}" for name in names}
    outcomes = {row[0].replace(" ", "_"): int(row[2].replace(",", "")) for row in table(project, "outcomes")}
    assert outcomes == {name.replace(" ", "_"): n for name, n in marts.outcomes(HOSTILE).items()}
    relabel = marts.rows("aq_queue", project=HOSTILE, queue="relabel").sort_values("rank")
    assert [row[0] for row in table(project, "relabel")] == list(relabel["task_id"][:5]) != []


@pytest.mark.parametrize("comparison", ["vote_vs_control", "vote_vs_verdict", "verdict_vs_expert"])
def test_matrices_equal_the_marts(page: Page, marts: Build, comparison: str) -> None:
    (panel,) = page.project(HOSTILE).findall(f".//*[@data-comparison='{comparison}']")
    cells = marts.rows("aq_confusion", project=HOSTILE, period="all", comparison=comparison)
    counts = cells.sort_values(["reference_label", "assigned_label"])["n"]
    assert [text(mark) for mark in drawn(panel, "mark-text role-mark")] == [f"{n:,}" for n in counts]
    assert {row[0]: row[3] for row in table(panel, "scores")} == {
        label: f"{marts.metric(HOSTILE, comparison, 'recall', label)['value']:.3f}"
        for label in LABELS.values()
    }


def test_a_trend_has_dated_periods_in_order_with_its_limit_and_alerts(page: Page, marts: Build) -> None:
    (panel,) = page.project(HOSTILE).findall(".//p[@data-name='fleiss_kappa']/..")
    assert "undated" in set(marts.rows("aq_scorecard", project=HOSTILE)["period"])
    assert [text(label) for label in drawn(panel, "role-axis-label")][:3] == list(BATCHES.values())
    rows = json.loads(text(panel.find(".//script")))["datasets"]["rows"]
    expected = [marts.metric(HOSTILE, "votes", "fleiss_kappa", period=name) for name in BATCHES.values()]
    columns = ["period", "value", "ci_low", "ci_high"]
    assert pd.DataFrame(rows)[columns].values.tolist() == pd.DataFrame(expected)[columns].values.tolist()
    assert [text(mark) for mark in drawn(panel, "mark-text role-mark")] == ["limit 0.4"]
    alerts = marts.rows("aq_changes", project=HOSTILE, metric="fleiss_kappa", is_alert=True)
    assert sum(mark.get("fill") == "#c0362c" for mark in drawn(panel, "role-mark")) == len(alerts) > 0


def test_a_facet_without_data_names_its_input(page: Page) -> None:
    shown = text(page.project(BARE))
    for needed in ["control_label", "aq_expert_labels", "two or more votes", "round column", "submitted_at"]:
        assert needed in shown
    assert [row[1:3] for row in table(page.project(EMPTY), "outcomes")] == [["set aside", "1"]]


def test_5000_workers_and_100_classes_say_what_is_left_out(marts: Build, tmp_path: Path) -> None:
    with duckdb.connect(shutil.copy(marts.database, tmp_path)) as connection:
        connection.execute("""
            create or replace table aq_workers as
            select worker.* replace ('w' || i as worker_id, 'retrain' as action)
            from (from aq_workers where period = 'all' and control_mcc + mv_mcc > 0 limit 1) as worker,
                range(5000) as ids (i);
            create or replace table aq_confusion as
            select cell.* replace ('c' || i as reference_label, 'c' || j as assigned_label, 1 + i as n)
            from (from aq_confusion where period = 'all' and project like '<%' limit 1) as cell,
                range(100) as truths (i), range(100) as answers (j)""")
    assert report(tmp_path).returncode == 0
    large = opened(tmp_path / "report.html")
    project = large.project(HOSTILE)
    for note in ["Showing 15 of 5,000", "Showing 2,000 of 5,000", "12 commonest of 100", "Showing 12 of 100"]:
        assert note in text(project)
    (panel,) = project.findall(".//*[@data-comparison]")
    assert {text(label) for label in drawn(panel, "role-axis-label")} == {f"c{i}" for i in range(88, 100)}
    assert large.console == []


def test_a_later_partial_build_sets_the_status_and_is_pointed_out(
    page: Page, marts: Build, tmp_path: Path
) -> None:
    assert "aq_annotations.csv on" in text(page.root.find(".//p[@class='note source']"))
    assert page.root.find(".//p[@class='card fail']") is None

    shutil.copy(marts.database, tmp_path)
    weeks = {"2026-01-05": ["aaa", "bbb"] * 300, "2026-01-12": ["aab", "bba"] * 20}
    rows = stack(*(votes(tasks, day).assign(submitted_at=day) for day, tasks in weeks.items()))
    settings = {
        "aq_gate_period": "latest",
        "aq_as_of": "2026-01-23",
        "aq_max_age_days": 3,
        "aq_confidence": 0.8,
    }
    later = build(tmp_path, ["run", "--selector", "aq_gates"], aq_annotations=rows, **settings).succeeded()
    assert later.row("aq_scorecard", period="all")["status"] == "pass"

    exported = build(tmp_path, ["run-operation", "aq_export", "--args", f"{{directory: '{tmp_path}'}}"])
    warning = "earlier build than the others: aq_control_tasks, aq_credibility, aq_judge_confusion,"
    assert warning in exported.output and warning in report(tmp_path).stderr
    mixed = opened(tmp_path / "report.html")
    assert warning in text(mixed.root.find(".//p[@class='card fail']"))
    assert "Intervals are at 80%" in text(mixed.root)
    project = mixed.project("default")
    assert text(project.find("h2")) == "default fail"
    assert ["max_age_days", "11", "", "at most 3", "fail"] in table(project, "gates")
    assert "The newest vote is 11 days old." in text(project)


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
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count("<article") == 1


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
    assert "Cannot write" in refusal("--database", marts.database, "--output", "no/report.html")
    (tmp_path / "altair.py").write_text("raise ModuleNotFoundError(name='altair')")
    assert "requirements-report.txt" in refusal("--database", marts.database, PYTHONPATH=str(tmp_path))
