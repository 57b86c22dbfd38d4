"""Prints the last build's notices, and posts those that a webhook has not had yet."""

import hashlib
import html
import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import requests

from report.marts import STAMPS, Marts, ReportError, Row, rows, unfinished

# How far each address has been told. It is only appended to, since Spark cannot update a row.
POSTS = "int_aq__posts"
NONE_POSTED = -1
TABLES = (STAMPS, POSTS, "aq_history", "aq_notices")
MOST_URGENT_FIRST = [
    "status_changed",
    "delivery_refused",
    "delivery_accepted",
    "question_missing",
    "stale_data",
    "latest_period_fails",
    "input_warning",
    "alert",
    "worker_named",
]
# Slack splits a longer message, and takes one a second.
MOST_LETTERS, PAUSE_SECONDS = 3500, 1
TIMEOUT_SECONDS = 30
SEE_LOG = "dbt's log has the cause."
MARKDOWN = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])")


class Place(NamedTuple):
    """A build's time, and a notice's number in it from 1. Number 0 is about the build itself."""

    built_at: datetime
    number: int


class Notice(NamedTuple):
    place: Place
    message: str


def tell(marts: Marts, project: str | None, address: str | None) -> Iterator[str]:
    """Gives the lines to print, and then posts."""
    last, notices = _read(marts, project)
    own = [each for each in notices if each.place.built_at == last]
    lines = ("- " + MARKDOWN.sub(r"\\\g<0>", each.message) for each in own)
    yield "\n".join([f"## {_title(last)}", "", *(lines if own else ["Nothing new."])])
    if address:
        yield _post(marts, notices, last, project, address)


def tell_of_no_build(exit_code: int, address: str | None) -> Iterator[str]:
    """A build that did not start has left no trace in the marts, which may not even open."""
    text = f"Annotation quality: dbt ended with exit code {exit_code}, so the figures are not new. {SEE_LOG}"
    yield text
    if address:
        _send(address, text)


def _title(built_at: datetime) -> str:
    return f"Annotation quality, build of {built_at:%Y-%m-%d %H:%M} UTC"


def _read(marts: Marts, project: str | None) -> tuple[datetime, list[Notice]]:
    """The last build's time, and all notices in order. A build that did not end has stored none."""
    times, notices = [], []
    if marts.has("aq_notices") and marts.has("aq_history"):
        built = rows(
            marts.connection, "select project, max(built_at) as built_at from aq_history group by all"
        )
        if built and project is not None and project not in [row["project"] for row in built]:
            raise ReportError(f"aq_history has no project {project}.")
        times = [row["built_at"] for row in built]
        found = marts.connection.execute(
            f"""select built_at, message, row_number() over (partition by built_at
                order by list_position({MOST_URGENT_FIRST}, code), project, question, subject) as number
            from aq_notices where project = coalesce(?, project) order by built_at, number""",
            [project],
        )
        notices = [Notice(Place(built_at, number), message) for built_at, message, number in found.fetchall()]
    stamps = marts.stamps()
    since = max(
        (row["pending_since"] for row in stamps if row.get("pending") and row.get("pending_since")),
        default=None,
    )
    if since and (started := datetime.fromisoformat(since)) > max(times, default=datetime.min):
        message = f"{unfinished(stamps)}, so the figures are not new. {SEE_LOG}"
        notices.append(Notice(Place(started, 0), message))
        times.append(started)
    if not times:
        raise ReportError("No build is recorded in aq_history. Run a full `dbt build` first.")
    return max(times), notices


def _post(marts: Marts, notices: Sequence[Notice], last: datetime, project: str | None, address: str) -> str:
    table = marts.name_in_engine(POSTS)
    reader, audience = (hashlib.sha256(repr(each).encode()).hexdigest() for each in (address, project))

    def note(place: Place) -> None:
        values = f"'{reader}', '{audience}', cast('{place.built_at}' as timestamp), {place.number}"
        marts.run(f"insert into {table} values ({values})")

    posts = rows(marts.connection, f"from {POSTS} where audience = '{audience}'") if marts.has(POSTS) else []
    if not marts.has(POSTS):
        columns = "reader varchar(64), audience varchar(64), built_at timestamp, n_posted integer"
        marts.run(f"create table {table} ({columns})")
    own = [row for row in posts if row["reader"] == reader]
    if not own:
        note(Place(last, NONE_POSTED))
    notices = [*notices, *_recovery(marts, own)]
    # An address that replaces a broken one also gets what that one missed.
    waiting = sorted(_unposted(notices, own, last) | _unposted(notices, posts, last))
    for number, (text, place) in enumerate(_messages(waiting)):
        time.sleep(PAUSE_SECONDS if number else 0)
        _send(address, text)
        note(place)
    return f"Posted {len(waiting)} to the webhook." if waiting else "The webhook has had every notice."


def _recovery(marts: Marts, posts: Sequence[Row]) -> list[Notice]:
    """Whoever heard of a failed build also hears of the next good one."""
    good = marts.has("aq_history") and rows(marts.connection, "select distinct built_at from aq_history")
    times = {row["built_at"] for row in good or ()}
    failed = [row["built_at"] for row in posts if row["n_posted"] == 0 and row["built_at"] not in times]
    later = sorted(each for each in times if failed and each > max(failed))
    return [Notice(Place(each, 0), "The build works again.") for each in later[:1]]


def _unposted(notices: Sequence[Notice], posts: Sequence[Row], last: datetime) -> set[Notice]:
    """Builds before the first attempt to post are left alone."""
    reached = dict(sorted((row["built_at"], row["n_posted"]) for row in posts))
    start = min([last, *reached])
    return {
        each
        for each in notices
        if each.place.built_at >= start and each.place.number > reached.get(each.place.built_at, NONE_POSTED)
    }


def _messages(notices: Sequence[Notice]) -> Iterator[tuple[str, Place]]:
    """Each is of one build, and comes with the place of its last notice."""
    for built_at, own in groupby(notices, lambda each: each.place.built_at):
        text, last = _title(built_at), None
        for place, message in own:
            line = f"\n• {html.escape(message, quote=False)}"
            if last and len(text + line) > MOST_LETTERS:
                yield text, last
                text = _title(built_at)
            text, last = text + line, place
        assert last
        yield text, last


def _send(address: str, text: str) -> None:
    """The address is a secret, and the client's own messages quote it."""
    plain: dict[str, str | bool] = {
        "mrkdwn": False,
        "parse": "none",
        "unfurl_links": False,
        "unfurl_media": False,
    }
    try:
        # A redirect would turn the post into a GET, which may succeed.
        answer = requests.post(
            address, json={"text": text, **plain}, timeout=TIMEOUT_SECONDS, allow_redirects=False
        )
        cause = None if 200 <= answer.status_code < 300 else f"it answered with status {answer.status_code}"
    except (requests.RequestException, ValueError) as error:
        cause = (
            "it is no web address"
            if isinstance(error, ValueError)
            else f"it could not be reached ({type(error).__name__})"
        )
    if cause:
        raise ReportError(f"Cannot post to $AQ_WEBHOOK_URL: {cause}. The next --notices posts what is left.")
