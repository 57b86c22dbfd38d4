"""The programme's eventful nights, as real builds. rules/test_notice_rules.py plays all thirty."""

from types import SimpleNamespace

import pandas as pd
import pytest

import programme
from webhook import lines_of, webhook

FIRST, STALE = programme.LATE_VOTES - 1, programme.LAST_WORK + programme.MAX_AGE_DAYS
GOOD = [FIRST, programme.LATE_VOTES, programme.DROP, STALE, STALE + 1]
LATER_COLUMNS = ["named_workers", "package_version"]


@pytest.fixture(scope="module")
def played(site):
    """The history after each night, how each build ended, and what a webhook got."""
    after, builds, shipped = {}, {}, {}

    def play(night, run, *arguments):
        site.load(programme.votes_until(night))
        builds[night] = run(
            *arguments, **programme.SETTINGS, aq_as_of=str(programme.morning_after(night).date())
        )
        shipped[night] = builds[night] and builds[night].status("shipped")
        after[night] = site.table("aq_history").sort_values(["built_at", "period"], ignore_index=True)

    def tell():
        run = site.report("--notices", AQ_WEBHOOK_URL=server.url)
        assert run.returncode == 0, run.stderr

    with webhook() as server:
        play(FIRST, site.dbt, "build")
        # As a release with fewer columns would have left it.
        for column in LATER_COLUMNS:
            site.execute(f"alter table {site.schema}.aq_history drop column {column}")
        play(programme.LATE_VOTES, site.dbt, "build", "--select", "source:raw.labels+")
        play(programme.BAD_FILE, site.dbt, "build")
        tell()
        play(
            programme.KILLED,
            site.kill_at,
            "aq_scorecard" if site.schema.startswith("duckdb") else "aq_metrics",
        )
        tell()
        play(programme.DROP, site.dbt, "build", "--full-refresh")
        play(STALE, site.dbt, "build")
        play(STALE + 1, site.dbt, "build")
        tell()
    return SimpleNamespace(after=after, builds=builds, shipped=shipped, posted=lines_of(server))


def test_each_good_build_has_one_entry_whether_or_not_a_gate_fails(played):
    entries = played.after[GOOD[-1]].groupby("built_at")
    assert list(entries.size()) == [2] * len(GOOD) and set(entries["build_id"].nunique()) == {1}
    tested = played.after[GOOD[-1]].query("is_tested")
    assert list(tested["status"]) == ["pass", "pass", "fail", "fail", "fail"]
    assert [played.builds[night].returncode for night in GOOD] == [0, 0, 1, 1, 1]


def test_a_bad_file_and_a_kill_add_nothing(played):
    assert "which is not a time" in played.builds[programme.BAD_FILE].output
    for night in (programme.BAD_FILE, programme.KILLED):
        pd.testing.assert_frame_equal(played.after[night], played.after[programme.LATE_VOTES])


def test_old_rows_outlive_a_migration_and_a_full_refresh(played):
    first, last = played.after[FIRST], played.after[GOOD[-1]]
    pd.testing.assert_frame_equal(
        last[:2][list(first)].drop(columns=LATER_COLUMNS).astype(str),
        first.drop(columns=LATER_COLUMNS).astype(str),
    )
    assert list(last["package_version"].isna()) == [True] * 2 + [False] * (len(last) - 2)


def test_an_entry_holds_the_deciding_figure(played):
    controls = programme.votes_until(programme.DROP).dropna(subset="control_label")
    day = controls[controls["submitted_at"].str.startswith("2026-01-26")]
    entry = played.after[programme.DROP].query("is_tested").iloc[-1]
    assert (entry["period"], entry["decided_by"], entry["threshold"]) == (
        "2026-01-26",
        "control_accuracy",
        0.8,
    )
    assert entry["value"] == pytest.approx((day["label"] == day["control_label"]).mean())
    assert entry["ci_low"] < entry["value"] < entry["ci_high"] < 0.8


def test_the_scorecard_has_the_time_of_the_last_entry(site, played):
    assert set(site.table("aq_scorecard")["built_at"]) == {played.after[GOOD[-1]]["built_at"].max()}


def test_each_event_gives_one_notice(site, played):
    nights = dict(zip(played.after[GOOD[-1]]["build_id"].unique(), GOOD, strict=True))
    found = sorted((nights[row.build_id], row.code) for row in site.table("aq_notices").itertuples())
    assert found == [(programme.DROP, "alert"), (programme.DROP, "status_changed"), (STALE, "stale_data")]
    expected = ["build failed", "was interrupted", "works again", "pass to fail", "Changed: ", "4 days old"]
    assert [[words in line for line in played.posted].count(True) for words in expected] == [1] * 6
    assert len(played.posted) == 6


def test_a_failed_gate_still_holds_back_the_users_models(played):
    assert [played.shipped[night] for night in GOOD[1:3]] == ["success", "skipped"]
