"""Graded answers, which can be partly right: ratings, and sets of options.

An answer is a vector: a rating has one number, and a set has a 0 or a 1 for each option. Verdicts,
comparisons and workers' evidence are the same for both, and a `Kind` supplies what differs.

    answers.py     the rows of one question, and their scopes
    kind.py        what a kind must supply
    ratings.py     the kind `rating`, whose model is in leniency.py
    options.py     the kind `multi_select`, whose model is Dawid-Skene for each option
    alpha.py       Krippendorff's alpha from totals
    comparisons.py each answer beside what it is set against
    metrics.py     each scope's metrics and intervals
    workers.py     each worker's scores and evidence
"""
