"""Time the whole `dbt build` on Parquet files of simulated votes.

speed.py peer 1000000 10000000   beside the peer pipeline, checking that the figures agree
speed.py releases 10000          beside the earlier releases, the best of three builds each
speed.py json 1000000            reading a Label Studio export, beside the last release
speed.py alone 50000000          with DuckDB's memory limited to 4 GB
speed.py postgres 1000000        on PostgreSQL beside DuckDB, from a table of the same types
speed.py kinds 1000000           as many answers of each kind, beside single labels
speed.py media 1000000           as many boxes and a fifth as many transcripts, and best texts beside ROVER
speed.py report 1000000          writing and opening the report, of one project and of 100
speed.py history 100000          100 projects with a year of nightly history, beside the same with one night's
speed.py deliveries 1000000      1,000 deliveries, beside the same audited work without them
speed.py systems 1000000         ratings of 100 systems, beside the same without `system`
speed.py shapes 1000000          the demo, and the awkward shapes
"""

import argparse
import json
import multiprocessing
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from aq_lib.blocks import MemoryBlocks
from aq_lib.kinds.text.texts import Texts
from aq_lib.leaderboards.boards import by_ranker, leaderboards
from aq_lib.stats.arrays import Runs
from engines import project_with
from forms import QUESTIONS
from harness import DBT, ROOT, released, write_profile
from runner import DATABASE, report, timed, timed_build
from shapes import (
    awkward_shapes,
    usual_shape,
    votes_file,
    write_evaluation,
    write_form,
    write_label_studio,
    write_long_form,
    write_media,
    write_systems,
)

RELEASES = ("efbfa71", "882e83f")
TURNS = 3
ROVER_TEXTS = 20_000
READING = ("run", "--select", "+stg_aq__problems")


def check_agreement(directory: Path) -> float:
    """Raises unless the figures are the peer's. Gives the share of best labels that equal its own."""
    theirs = pd.read_pickle(directory / "figures.pickle")
    with duckdb.connect(directory / DATABASE, read_only=True) as marts:
        metrics = (
            marts.sql("from aq_metrics where period = 'all' and value is not null").df().set_index("metric")
        )
        workers = marts.sql("from aq_workers where period = 'all'").df().set_index("worker_id")
        tasks = marts.sql("select task_id, verdict, best_label from aq_tasks").df().set_index("task_id")
    for name in ("accuracy", "macro_f1", "fleiss_kappa", "consistency"):
        np.testing.assert_allclose(metrics["value"][name], theirs[name], rtol=0, atol=1e-9, err_msg=name)
    np.testing.assert_allclose(workers["mv_mcc"], theirs["mv_mcc"][workers.index], rtol=0, atol=1e-9)
    np.testing.assert_array_equal(tasks["verdict"], theirs["verdict"][tasks.index])
    return float((tasks["best_label"] == theirs["best_label"][tasks.index]).mean())


def write_ties(directory: Path) -> None:
    with duckdb.connect(directory / DATABASE, read_only=True) as marts:
        marts.sql("select task_id, verdict from aq_tasks where is_tie").write_parquet(
            str(directory / "ties.parquet")
        )


def beside_peer(votes: int) -> None:
    with votes_file(usual_shape(votes)) as path, multiprocessing.Pool(1) as pool:
        ours = timed_build(path.parent, aq_annotations=path)
        report(f"{votes:,} votes, dbt build", ours)
        pool.apply(write_ties, (path.parent,))
        files = [path, path.with_name("ties.parquet"), path.with_name("figures.pickle")]
        theirs = timed([sys.executable, str(ROOT / "benchmarks" / "peer.py"), *map(str, files)])
        report(f"{votes:,} votes, peer", theirs, f"{theirs.seconds / ours.seconds:.1f} times as long")
        print(f"  Figures agree to 1e-9; {pool.apply(check_agreement, (path.parent,)):.2%} of best labels.")


def beside_releases(votes: int) -> None:
    """The versions take turns, since the machine's speed varies."""
    with votes_file(usual_shape(votes)) as path:
        projects = {commit: released(commit, path.parent / commit) for commit in RELEASES} | {"now": ROOT}
        turns = [
            [
                timed_build(Path(tempfile.mkdtemp(dir=path.parent)), None, each, aq_annotations=path)
                for each in projects.values()
            ]
            for _ in range(TURNS)
        ]
    best = [min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True)]
    for name, cost in zip(projects, best, strict=True):
        report(f"{votes:,} votes, {name}", cost, f"now takes {best[-1].seconds / cost.seconds:.2f} of that")


def reading_json(answers: int) -> None:
    """Up to the checked input, since the rest of a build does not depend on the format."""
    with tempfile.TemporaryDirectory() as name, multiprocessing.Pool(1) as pool:
        path = Path(name, "export.json")
        pool.apply(write_label_studio, (answers, path))
        projects = {RELEASES[-1]: released(RELEASES[-1], Path(name, "released")), "now": ROOT}
        for title, project in [*projects.items()] * 2:
            cost = timed_build(Path(tempfile.mkdtemp(dir=name)), None, project, READING, aq_annotations=path)
            report(f"{answers:,} answers in JSON, {title}", cost)


def with_history(votes: int) -> None:
    """Each night has the first night's rows, and so far more notices than a real one."""
    with votes_file(replace(usual_shape(votes), projects=100, workers=20)) as path:
        settings = {"aq_annotations": path, "aq_gate_period": "latest"}
        night, year = path.parent / "night", path.parent / "year"
        night.mkdir()
        timed_build(night, **settings)
        shutil.copytree(night, year)
        with duckdb.connect(year / DATABASE) as marts:
            for table in ("aq_history", "aq_notices"):
                marts.execute(
                    f"""insert into {table} select {table}.*
                    replace (build_id || ago as build_id, built_at - to_days(ago) as built_at)
                    from {table}, range(1, 365) as nights(ago) order by ago desc"""
                )
                print(f"  {table} has {len(marts.table(table)):,} rows")
        turns = [[timed_build(folder, **settings) for folder in (night, year)] for _ in range(TURNS)]
    short, long = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True))
    report("a night of history", short)
    report("a year of history", long, f"{long.seconds / short.seconds:.3f} times as long")


def with_deliveries(votes: int) -> None:
    """Each delivery has whole tasks of one week. A twentieth of the tasks are audited."""
    with votes_file(usual_shape(votes)) as path:
        answers, audit = path.with_name("delivered.parquet"), path.with_name("audit.parquet")
        with duckdb.connect() as connection:
            connection.execute(
                f"""copy (select *, dense_rank() over (order by task_id) * 1000 // {votes // 5 + 1} as lot
                    from '{path}') to '{answers}';
                copy (select task_id, mode(label) as label from '{path}'
                    where hash(task_id) % 20 = 0 group by all) to '{audit}'"""
            )
        inputs = {"aq_annotations": answers, "aq_expert_labels": audit, "aq_gates": {"shipped_accuracy": 0.8}}
        turns = [
            [
                timed_build(Path(tempfile.mkdtemp(dir=path.parent)), aq_deliveries=columns, **inputs)
                for columns in ([], ["lot"])
            ]
            for _ in range(TURNS)
        ]
    plain, own = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True))
    report("without deliveries", plain)
    report("with 1,000 deliveries", own, f"{own.seconds / plain.seconds:.2f} times as long")


def with_systems(votes: int) -> None:
    """Three people rate each of 100 systems on each prompt."""
    with tempfile.TemporaryDirectory() as name, multiprocessing.Pool(1) as pool:
        path = Path(name, "ratings.parquet")
        pool.apply(write_systems, (votes, path))
        inputs = {"aq_annotations": path, "aq_questions": {"label": {"kind": "rating"}}}
        ways = [{"task_id": ["task_id", "system"], "cluster": None}, {"system": "system"}]
        turns = [
            [timed_build(Path(tempfile.mkdtemp(dir=name)), aq_columns=each, **inputs) for each in ways]
            for _ in range(TURNS)
        ]
    plain, own = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True))
    report("without systems", plain)
    report("with 100 systems", own, f"{own.seconds / plain.seconds:.2f} times as long")


def alone(votes: int) -> None:
    with votes_file(usual_shape(votes)) as path:
        report(f"{votes:,} votes, 4 GB for DuckDB", timed_build(path.parent, "4GB", aq_annotations=path))


def on_postgres(votes: int) -> None:
    # Imported late, since the other modes need no driver for it.
    from postgres_server import load, running_postgres

    with votes_file(usual_shape(votes)) as path, running_postgres() as output:
        on_duckdb = timed_build(path.parent, aq_annotations=path)
        report(f"{votes:,} votes, DuckDB", on_duckdb)
        load(output, "votes", pd.read_parquet(path), submitted_at="timestamp")
        sources = {"sources": [{"name": "raw", "tables": [{"name": "votes"}]}]}
        project = project_with(
            path.parent / "project",
            {"models/sources.yml": json.dumps(sources)},
            vars={"aq_annotations": "{{ source('raw', 'votes') }}"},
        )
        cost = timed([str(DBT), "build", "--project-dir", str(project), *write_profile(project, output)])
        report(f"{votes:,} votes, PostgreSQL", cost, f"{cost.seconds / on_duckdb.seconds:.1f} times as long")


def time_rankings(path: Path) -> None:
    """The scores with their intervals alone. evalica refits for each resample, so it gets only a few."""
    import evalica

    rows, samples = pd.read_parquet(path), 20
    items, _ = pd.factorize(pd.concat([rows["left"], rows["right"]]))
    start = time.perf_counter()
    answers = pd.DataFrame({"left_index": items[: len(rows)], "right_index": items[len(rows) :]}).assign(
        question_key=1,
        judge_key=0,
        may_weigh=True,
        worker_key=pd.factorize(rows["worker_id"])[0],
        cluster_key=pd.factorize(rows["task_id"])[0],
        cluster_draw=lambda own: own["cluster_key"],
        side=1,
        share=1.0,
        n_items=2,
        left_share=rows["label"].map({"left": 1, "tie": 0.5, "right": 0}),
    )
    leaderboards(MemoryBlocks([by_ranker(answers)]), {1: items.max() + 1}, 0.95)
    middle = time.perf_counter()
    winners = rows["label"].map(
        {"left": evalica.Winner.X, "tie": evalica.Winner.Draw, "right": evalica.Winner.Y}
    )
    evalica.bootstrap(
        evalica.bradley_terry,
        rows["left"],
        rows["right"],
        winners.tolist(),
        n_resamples=samples,
        bootstrap_method="percentile",
    )
    theirs = time.perf_counter() - middle
    print(f"  Ranking {middle - start:.1f} s; evalica with {samples} resamples {theirs:.1f} s")


def kinds(votes: int) -> None:
    cases: dict[str, tuple[Callable[[int, Path], None], dict[str, Any]]] = {
        "ratings from 1 to 5": (write_form, {"stars": QUESTIONS["stars"]}),
        "scores with 10,000 values": (write_form, {"score": QUESTIONS["stars"]}),
        "sets of 10 options": (write_form, {"issues": QUESTIONS["issues"]}),
        "spans": (partial(write_evaluation, kind="spans"), {"label": {"kind": "spans"}}),
        "comparisons of 200 items": (
            partial(write_evaluation, kind="pairwise"),
            {"label": {"kind": "pairwise"}},
        ),
    }
    with votes_file(usual_shape(votes)) as path, multiprocessing.Pool(1) as pool:
        single = timed_build(path.parent, aq_annotations=path)
        report(f"{votes:,} single labels", single)
        for title, (write, question) in cases.items():
            pool.apply(write, (votes, path))
            with tempfile.TemporaryDirectory() as name:
                cost = timed_build(Path(name), aq_annotations=path, aq_questions=question)
            report(title, cost, f"{cost.seconds / single.seconds:.1f} times as long")
        time_rankings(path)


def media(votes: int) -> None:
    with votes_file(usual_shape(votes)) as path, multiprocessing.Pool(1) as pool:
        single = timed_build(path.parent, aq_annotations=path)
        report(f"{votes:,} single labels", single)
        for kind, size in [("boxes", votes), ("text", votes // 5)]:
            pool.apply(write_media, (size, path, kind))
            cost = timed_build(
                Path(tempfile.mkdtemp(dir=path.parent)),
                aq_annotations=path,
                aq_questions={"label": {"kind": kind}},
            )
            report(f"{size:,} of {kind}", cost, f"{cost.seconds / single.seconds:.1f} times as long")
        time_best_texts(pd.read_parquet(path).head(ROVER_TEXTS))


def time_best_texts(rows: pd.DataFrame) -> None:
    from crowdkit.aggregation.texts.rover import ROVER

    start = time.perf_counter()
    Texts.of(rows["label"].tolist()).voted(
        np.arange(len(rows)), Runs(rows["task_id"].to_numpy()), np.full(len(rows), 0.1)
    )
    middle = time.perf_counter()
    ROVER(str.split, " ".join).fit_predict(rows.rename(columns={"task_id": "task", "label": "text"}))
    print(
        f"  Best texts of {len(rows):,}: {middle - start:.2f} s; crowd-kit's ROVER "
        f"{time.perf_counter() - middle:.1f} s"
    )


def shapes(votes: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        report("demo", timed_build(Path(name)))
    for title, shape in awkward_shapes(votes).items():
        with votes_file(shape) as path:
            period = "day" if shape.period_days == 1 else "week"
            report(title, timed_build(path.parent, aq_annotations=path, aq_period=period))
    with tempfile.TemporaryDirectory() as name, multiprocessing.Pool(1) as pool:
        path = Path(name, "form.parquet")
        questions = pool.apply(write_long_form, (votes, path))
        report(
            "20 questions, 3 slices",
            timed_build(
                Path(name),
                aq_annotations=path,
                aq_questions=questions,
                aq_slices=["language", "vendor", "site"],
            ),
        )


def reports(votes: int) -> None:
    from playwright.sync_api import sync_playwright

    usual = usual_shape(votes)
    for title, shape in {
        "one project": usual,
        "100 projects": replace(usual, projects=100, workers=20),
    }.items():
        with votes_file(shape) as path, sync_playwright() as playwright:
            timed_build(path.parent, aq_annotations=path)
            output = path.with_name("report.html")
            cost = timed(
                [sys.executable, "report", "--database", str(path.parent / DATABASE), "--output", str(output)]
            )
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            start = time.perf_counter()
            page.goto(output.as_uri())
            opened = time.perf_counter()
            page.get_by_role("link", name="Tasks to send").click()

            page.locator("[data-name=relabel]").wait_for()
            waits = f"opens in {opened - start:.1f} s, a queue in {time.perf_counter() - opened:.1f} s"
            report(f"report of {title}", cost, f"{output.stat().st_size / 1e6:.0f} MB, {waits}")


def main() -> None:
    modes = {
        "peer": beside_peer,
        "releases": beside_releases,
        "json": reading_json,
        "history": with_history,
        "deliveries": with_deliveries,
        "systems": with_systems,
        "alone": alone,
        "shapes": shapes,
        "postgres": on_postgres,
        "kinds": kinds,
        "media": media,
        "report": reports,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("votes", type=int, nargs="+")
    arguments = parser.parse_args()
    for votes in arguments.votes:
        modes[arguments.mode](votes)


if __name__ == "__main__":
    main()
