"""`python report --notices`, on a history that is written by hand."""

from contextlib import suppress

import duckdb
import pytest

from harness import HOST, free_port
from report import marts, notices
from reports import report
from webhook import SECRET, lines_of, webhook

TABLES = """
    create table aq_scorecard (status text);
    create table aq_history (project text, built_at timestamp);
    create table aq_notices (built_at timestamp, project text, question text,
        code text, subject text, message text);
    create table int_aq__stamps (mart text, read_at timestamp, pending text, pending_since text)
"""


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "PAUSE_SECONDS", 0)
    execute(tmp_path / "annotation_quality.duckdb", TABLES)
    return tmp_path / "annotation_quality.duckdb"


def execute(database, sql, *values):
    with duckdb.connect(database) as connection:
        connection.execute(sql, values)


def night(database, day, *messages, project="a"):
    execute(database, "insert into aq_history values (?, ?)", project, f"2026-01-{day:02} 06:00:00.5")
    execute(
        database,
        "insert into aq_notices select ?, ?, 'label', 'alert', text, text from unnest(?::text[]) t(text)",
        *(f"2026-01-{day:02} 06:00:00.5", project, list(messages)),
    )


def tell(database, address=None, project=None):
    with marts.opened(database, None, is_written=bool(address)) as found:
        return "\n".join(notices.tell(found, project, address))


def test_only_the_last_builds_are_printed(database):
    night(database, 1, "old")
    night(database, 2, "new")
    assert tell(database) == "## Annotation quality, build of 2026-01-02 06:00 UTC\n\n- new"
    night(database, 3)
    assert tell(database).endswith("2026-01-03 06:00 UTC\n\nNothing new.")


def test_each_is_posted_once_and_a_skipped_night_is_caught_up(database):
    night(database, 1, "before the webhook")
    night(database, 2, "two")
    with webhook() as server:
        tell(database, server.url)
        tell(database, server.url)
        night(database, 3, "three")
        night(database, 4)
        tell(database, server.url)
    assert lines_of(server) == ["• two", "• three"]


@pytest.mark.parametrize("status", [302, 404, 429, 500])
def test_a_refused_post_loses_and_repeats_nothing(database, status):
    messages = [f"{n:03} {'x' * 200}" for n in range(50)]
    night(database, 1, *messages)
    with webhook(200, status) as server:
        with pytest.raises(marts.ReportError, match=f"status {status}"):
            tell(database, server.url)
        assert 0 < len(lines_of(server)) < 50
        night(database, 2, "next")
        tell(database, server.url)
    assert lines_of(server) == [f"• {text}" for text in [*messages, "next"]]
    assert max(len(post["text"]) for post in server.posts) <= 4000


def test_an_address_that_replaces_a_broken_one_gets_what_it_missed(database):
    night(database, 1, "heard")
    with webhook(200, 404) as old, webhook() as new:
        tell(database, old.url)
        night(database, 2, "missed")
        with suppress(marts.ReportError):
            tell(database, old.url)
        night(database, 3, "latest")
        tell(database, new.url)
    assert lines_of(new) == ["• missed", "• latest"]


def test_a_projects_address_hears_of_no_other(database):
    night(database, 1, "ours")
    night(database, 1, "theirs", project="b")
    with webhook() as own, webhook() as everyone:
        assert "theirs" not in tell(database, own.url, "a")
        tell(database, everyone.url)
    assert (lines_of(own), lines_of(everyone)) == (["• ours"], ["• ours", "• theirs"])
    with pytest.raises(marts.ReportError, match="no project c"):
        tell(database, project="c")


def test_a_failed_build_is_told_once_and_hides_no_notice_of_its_retry(database):
    night(database, 1, "old")
    execute(
        database,
        "insert into int_aq__stamps values ('aq_queue', null, 'failed', '2026-01-02 06:00:00.500000')",
    )
    with webhook() as server:
        assert "old" not in tell(database, server.url)
        tell(database, server.url)
        execute(database, "update int_aq__stamps set pending = null")
        night(database, 2, "retried")
        tell(database, server.url)
    assert [line[:35] for line in lines_of(server)] == ["• The last build of aq_queue failed", "• retried"]


def test_users_text_stays_text(database):
    night(database, 1, "<!channel> *a* _b_ c_d [e](f) &amp; `g`")
    with webhook() as server:
        printed = tell(database, server.url)
    assert r"- \<!channel\> \*a\* \_b\_ c_d \[e\](f) \&amp; \`g\`" in printed
    assert lines_of(server) == ["• &lt;!channel&gt; *a* _b_ c_d [e](f) &amp;amp; `g`"]
    assert server.posts[0]["mrkdwn"] is False


def test_the_address_is_never_shown_or_stored(database):
    night(database, 1, "news")
    with webhook(500) as server:
        for address in (server.url, f"http://{HOST}:{free_port()}/{SECRET}", f"no address/{SECRET}"):
            run = report(database.parent, "--notices", AQ_WEBHOOK_URL=address)
            assert run.returncode == 1 and "- news" in run.stdout and "Cannot post" in run.stderr
            assert "s3cret" not in run.stdout + run.stderr
    assert b"s3cret" not in database.read_bytes()
    assert not (database.parent / "report.html").exists()


def test_the_first_good_build_after_a_failed_one_is_told(database):
    execute(database, "insert into int_aq__stamps values ('aq_queue', null, 'failed', '2026-01-02 06:00:00')")
    with webhook() as server:
        tell(database, server.url)
        execute(database, "update int_aq__stamps set pending = null")
        for day in (3, 4):
            night(database, day)
            tell(database, server.url)
    assert lines_of(server)[1:] == ["• The build works again."]


def test_a_build_that_did_not_start_is_told_even_if_the_marts_do_not_open(database):
    night(database, 1)
    with webhook() as server:
        run = report(database.parent, "--notices", "--exit-code", 2, AQ_WEBHOOK_URL=server.url)
        assert "exit code 2" in run.stdout and "Nothing new" not in run.stdout
        database.unlink()
        report(database.parent, "--notices", "--exit-code", 2, AQ_WEBHOOK_URL=server.url)
    assert ["not new" in post["text"] for post in server.posts] == [True, True]


def test_an_empty_address_is_an_error(database):
    night(database, 1, "news")
    run = report(database.parent, "--notices", AQ_WEBHOOK_URL=" ")
    assert run.returncode == 1 and "is empty" in run.stderr and "- news" in run.stdout
