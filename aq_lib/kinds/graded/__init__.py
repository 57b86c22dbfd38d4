"""The chain of graded answers, which can be partly right: all but single labels.

A kind fits a `Model` to each of its questions. The chain does the rest, and knows no kind.

    answers.py      the rows of one question, and their scopes
    model.py        what a fitted question supplies
    vectors.py      most of that, for answers that are vectors of numbers
    shelf.py        answers that are scored two at a time, and their workers' error rates
    paired.py       the model and the kind of those
    controls.py     how the crowd does on their controls
    comparisons.py  which answers are set against what
    metrics.py      each scope's metrics and intervals
    experts.py      how well two experts agree
    workers.py      each worker's scores and evidence
    shown.py        the answers, for the comparison of workers
    chain.py        all of these in turn, and the findings that graded kinds share
"""
