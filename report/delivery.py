"""The page of one delivery, to send to its vendor. It holds nothing of any other."""

from pathlib import Path
from typing import Any

import jinja2

from aq_lib import catalogue
from aq_lib.words import some_names
from report.content import MOST_LETTERS, MOST_ROWS
from report.marts import STAMPS, Marts, ReportError, Row, outdated_warning, rows
from report.wording import plainly

FOLDER = Path(__file__).parent / "static"
# No mart has the rejected answers, or says which delivery an answer is in.
TABLES = (
    *("aq_deliveries", "stg_aq__outcomes", "stg_aq__slice_members", "stg_aq__tasks", "stg_aq__workers"),
    *("stg_aq__expert_labels", "int_aq__labels"),
)
VERDICTS = {
    "pass": ("good", "Accepted"),
    "fail": ("bad", "Refused"),
    "inconclusive": ("open", "Not yet decided"),
}
EVIDENCE = {
    "experts": "an expert's labels for a random sample",
    "reviews": "reviewers' decisions",
    "controls": "control tasks, whose right answers are known",
    "agreement": "how well its workers agree. Nothing has measured whether they are right",
}
# Of a rating's scale. On a fine one, hardly any answer equals the expert's.
NEAR_SHARE = 0.09
# Control tasks are left out, since a vendor who knew them could learn their answers.
ERRORS = f"""
    select tasks.project, tasks.question, task_id, left(task_text, {MOST_LETTERS}) as task_text, worker_id,
        left(given.label, {MOST_LETTERS}) as given, left(due.label, {MOST_LETTERS}) as due,
        is_approved, count(*) over (partition by tasks.project, tasks.question) as total
    from stg_aq__outcomes as answers
    semi join (
        from stg_aq__slice_members semi join (select *, delivery as slice_value from chosen)
            using (project, question, slice_value) where slice = 'aq_deliveries') as own using (slice_key)
    inner join stg_aq__tasks as tasks using (task_key)
    inner join stg_aq__workers using (worker_key)
    left join stg_aq__expert_labels as experts using (task_key)
    left join int_aq__labels as given on answers.label_key = given.label_key
    left join int_aq__labels as due on experts.label_key = due.label_key
    left join (
        select question_key, {NEAR_SHARE} * (max(position) - min(position)) as near
        from int_aq__labels where not is_choice group by all) as scales
        on answers.question_key = scales.question_key
    where round = 1 and control_key is null and outcome in ('vote', 'rejected')
        and (not is_approved or coalesce(abs(given.position - due.position) > near,
            answers.label_key != experts.label_key))
    qualify row_number() over (partition by tasks.project, tasks.question order by worker_id, task_id, given)
        <= {MOST_ROWS}
    order by worker_id, task_id, given"""


def render(marts: Marts, name: str, project: str | None) -> str:
    connection = marts.connection
    if not marts.has("aq_deliveries") or not rows(connection, "from aq_deliveries limit 1"):
        raise ReportError("The build has no deliveries. Set aq_deliveries, and run `dbt build`.")
    connection.execute(
        """create temp table chosen as
        from aq_deliveries where lower(delivery) = lower(?) and project = coalesce(?, project)""",
        [name, project],
    )
    if not (judged := rows(connection, "from chosen order by project, question")):
        listed = "select distinct delivery from aq_deliveries where project = coalesce(?, project) order by 1"
        known = [each for (each,) in connection.execute(listed, [project]).fetchall()]
        where = f" in the project {project}" if project else ""
        raise ReportError(f"There is no delivery {name}{where}. There are: {some_names(known) or 'none'}.")
    readings = rows(connection, f"select distinct read_at from {STAMPS} where mart in {list(TABLES)}")
    if len(readings) != 1:
        raise ReportError("The deliveries and their answers are of different builds. Run `dbt build`.")
    errors = rows(connection, ERRORS)
    stamps = marts.stamps()
    template = jinja2.Template((FOLDER / "delivery.html").read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        name=judged[0]["delivery"],
        parts=[_described(row, errors) for row in judged],
        read_at=readings[0]["read_at"],
        confidence=stamps[0]["confidence"],
        outdated=outdated_warning(stamps),
        style=(FOLDER / "style.css").read_text(encoding="utf-8"),
    )


def _described(row: Row, errors: list[Row]) -> dict[str, Any]:
    rule = catalogue.gate_rules().get((row["gate"] or "").partition(":")[0])
    title, meaning = catalogue.gate_measure(row["gate"] or "")
    return row | {
        "name": ", ".join(
            filter(
                None,
                [
                    row["project"] * (row["project"] != "default"),
                    row["question"] * (row["question"] != "label"),
                ],
            )
        )
        or "The labels",
        "verdict": VERDICTS[row["status"]],
        "rests_on": EVIDENCE[row["evidence"]],
        "is_measured": row["value"] is not None,
        "title": title,
        "meaning": meaning,
        "diagnosis": plainly(row["diagnosis"])[0],
        "side": "at most" if rule and catalogue.METRICS[rule.metric].is_error else "at least",
        "errors": [
            each
            for each in errors
            if (each["project"], each["question"]) == (row["project"], row["question"])
        ],
    }
