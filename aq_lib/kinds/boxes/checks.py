"""Shapes that cannot be scored as boxes, and boxes in different units."""

from collections.abc import Iterator

from ... import limits
from ...checks.problem import DOUBT, ERROR, WARNING, Problem, Tallies
from ...figures import Question
from ...stats.intervals import ratio
from .reading import BAD_BOX, ROTATED, SHAPES, TOO_MANY


def unscored(question: Question, tallies: Tallies) -> Iterator[Problem]:
    flaws, n_rows = {row.name: row.n for row in tallies.all("flaw")}, tallies.outcome()
    if TOO_MANY in flaws:
        yield Problem(
            "too_many_boxes",
            ERROR,
            f"{question.subject} has an answer with over {limits.MAX_BOXES:,} boxes, which is the limit. "
            "Check that task_id "
            "names one picture.",
        )
    shapes = {name: flaws[name] for name in SHAPES if name in flaws}
    if shapes:
        listed = " and ".join(f"{n} {name}" for name, n in shapes.items())
        yield Problem(
            "bad_shapes",
            DOUBT if shapes.get(ROTATED, 0) > limits.MAX_BAD_SPAN_SHARE * n_rows else WARNING,
            f"{listed} are not scored, since only upright boxes are. Whoever drew one seems to have missed "
            "its object.",
            sum(shapes.values()),
        )
    if (n := tallies.outcome(BAD_BOX) + tallies.one("unreadable_marks").n - sum(shapes.values())) > 0:
        yield Problem(
            "bad_boxes",
            DOUBT if n > limits.MAX_BAD_SPAN_SHARE * n_rows else WARNING,
            f"{n} boxes have no area, have reversed corners or cannot be read, and are set aside. A box is "
            "x_min, y_min, "
            "x_max and y_max. If its last two numbers are sizes, name their columns with width and height "
            "in aq_questions.",
            n,
        )


def mixed_units(tallies: Tallies) -> Iterator[Problem]:
    """Each tally counts one source's answers, and those within a fraction's and a percent's reach."""
    rows = tallies.all("extent")
    n, n_fractions, n_small = (sum(getattr(row, name) for row in rows) for name in ("n", "n_among", "n_all"))
    is_mixed = limits.MAX_SILENT_SHARE * n < n_fractions < (1 - limits.MAX_SILENT_SHARE) * n
    odd = [
        row
        for row in rows
        if row.n_all == row.n
        and (usual := ratio(n_small - row.n + 1, n - row.n + 2)) < limits.MAX_SMALL_ANSWER_SHARE
        and len(rows) * usual**row.n < limits.MIXED_UNITS_FALSE_RATE
    ]
    # The others may be the many, and the few the ones in pixels.
    large = [
        row for row in rows if not row.n_all and row.n >= limits.MIN_APART_ROWS and n_small == n - row.n > 0
    ]
    if is_mixed or odd or large:
        unit = "fractions of the picture" if is_mixed else "percent"
        whose = f", such as those of {min(row.name for row in odd)}," if odd else ""
        yield Problem(
            "mixed_units",
            DOUBT,
            f"Some boxes{whose} seem to be in {unit}, and others in pixels, so they cannot match. Convert "
            "all to one unit.",
            sum(row.n for row in odd or large) or n_fractions,
        )
