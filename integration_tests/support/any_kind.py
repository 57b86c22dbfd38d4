"""Simulated work of any kind. A new kind adds an entry to each table here, and the common checks then run."""

import json
import operator
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd

from media import edits, n_matches

COLOURS = ["red", "green", "Grün", 'it\'s "blue"']


PLACE, GAP = 50, 6


def _written(spans):
    return json.dumps(sorted(spans), ensure_ascii=False, separators=(",", ":"))


def _spans(rng):
    """Three long ones, of which two are neighbours."""
    pair, single = (3 * PLACE * rng.choice(15, 2, replace=False)).tolist()
    return _written(
        [start, start + PLACE - GAP, COLOURS[rng.integers(4)]] for start in (pair, pair + PLACE, single)
    )


def _slipped_spans(rng, answer):
    """Some spans get another start or end, are split, or swallow their neighbour."""
    spans, found = json.loads(answer), []
    while spans:
        start, end, label = spans.pop(0)
        slip, by = int(rng.integers(5)), int(rng.choice([-3, -2, -1, 1, 2, 3]))
        if slip == 0 and spans and spans[0][0] == end + GAP:
            found.append([start, spans.pop(0)[1], label])
        elif slip == 1:
            cuts = np.linspace(start, end + 1, rng.integers(3, 6)).astype(int).tolist()
            found += [[cut, following - 1, label] for cut, following in pairwise(cuts)]
        else:
            found.append([abs(start + by * (slip == 2)), end + by * (slip == 3), label])
    return _written(found)


def _slipped_options(rng, answer):
    options = set(answer.split("|")) ^ {COLOURS[rng.integers(4)]}
    return "|".join(sorted(options)) or answer


def _slipped_ranking(rng, answer):
    items, place = answer.split(" > "), rng.integers(3)
    items[place : place + 2] = items[place + 1], items[place]
    return " > ".join(items)


def _ordered_pairs(answer):
    levels = [level.split(" = ") for level in answer.split(" > ")]
    return {pair for one, other in combinations(levels, 2) for pair in product(one, other)}


def _kendall(answer, truth):
    given, due = _ordered_pairs(answer), _ordered_pairs(truth)
    return (len(given & due) - len(given - due)) / len(due)


def _boxes(rng):
    """Three that do not overlap."""
    corners = 100 * np.column_stack(np.divmod(rng.choice(64, 3, replace=False), 8))
    return _written([x, y, x + 60, y + 40, COLOURS[rng.integers(4)]] for x, y in corners.tolist())


def _slipped_boxes(rng, answer):
    """One is left out, and the others move a little."""
    boxes = json.loads(answer)
    del boxes[rng.integers(3)]
    return _written([*(np.array(box[:4]) + rng.integers(-9, 10, 4)).tolist(), box[4]] for box in boxes)


def _box_f1(answer, truth):
    given, due = ([] if each == "(none)" else json.loads(each) for each in (answer, truth))
    return 2 * n_matches(given, due) / (len(given) + len(due))


def _words(rng, n=8):
    return " ".join(f"{COLOURS[each % 3]}{each}" for each in rng.integers(300, size=n))


def _slipped_text(rng, answer):
    words, place = answer.split(), rng.integers(8)
    words[place : place + rng.integers(3)] = _words(rng, rng.integers(3)).split()
    return " ".join(words)


def _neighbour(*scale):
    def slipped(rng, answer):
        place = scale.index(answer)
        return rng.choice([scale[other] for other in (place - 1, place + 1) if 0 <= other < len(scale)])

    return slipped


def _f1_of(members):
    def f1(answer, truth):
        given, due = set() if answer == "(none)" else members(answer), members(truth)
        return 2 * len(given & due) / (len(given) + len(due))

    return f1


def _positions(answer):
    return {(place, label) for start, end, label in json.loads(answer) for place in range(start, end)}


# Each draws one answer, written as the marts show it.
DRAWS = {
    "choice": lambda rng: COLOURS[rng.integers(4)],
    "rating": lambda rng: str(rng.integers(1, 8)),
    "multi_select": lambda rng: "|".join(sorted(rng.choice(COLOURS, rng.integers(1, 4), replace=False))),
    "pairwise": lambda rng: ["left", "right", "tie"][rng.integers(3)],
    "spans": _spans,
    "ranking": lambda rng: " > ".join(rng.permutation(COLOURS)),
    "boxes": _boxes,
    "text": _words,
}
# Each turns the truth into an answer that is nearly right.
SLIPS = {
    "choice": _neighbour(*COLOURS),
    "rating": _neighbour(*"1234567"),
    "multi_select": _slipped_options,
    "pairwise": _neighbour("left", "tie", "right"),
    "spans": _slipped_spans,
    "ranking": _slipped_ranking,
    "boxes": _slipped_boxes,
    "text": _slipped_text,
}
# Each scores an answer against the truth. More is better.
MERITS = {
    "choice": {"accuracy": operator.eq},
    "rating": {"nearness": lambda answer, truth: -abs(float(answer) - float(truth))},
    "multi_select": {"f1": _f1_of(lambda answer: set(answer.split("|")))},
    "pairwise": {"accuracy": operator.eq},
    "ranking": {"kendall": _kendall},
    "boxes": {"box_f1": _box_f1},
    "text": {"edits": lambda answer, truth: -edits(answer.split(), truth.split())},
    "spans": {
        "span_f1": _f1_of(lambda answer: set(map(tuple, json.loads(answer)))),
        "overlap_f1": _f1_of(_positions),
    },
}


def simulate_kind(kind, care, tasks, votes, seed=0, slips=False):
    """Answers and truth. Worker n gives the truth with the chance `care[n]`, and else guesses or slips."""
    rng, draw = np.random.default_rng(seed), DRAWS[kind]
    truth = pd.DataFrame(
        {"task_id": [f"t{n}" for n in range(tasks)], "label": [draw(rng) for _ in range(tasks)]}
    )
    rows = [
        (
            task,
            f"w{worker}",
            label if rng.random() < care[worker] else SLIPS[kind](rng, label) if slips else draw(rng),
            f"m{n % 5}",
            f"m{5 + n % 3}",
        )
        for n, (task, label) in enumerate(truth.to_numpy())
        for worker in rng.choice(len(care), votes, replace=False)
    ]
    answers = pd.DataFrame(rows, columns=["task_id", "worker_id", "label", "left", "right"])
    return answers.assign(question=kind), truth.assign(question=kind)
