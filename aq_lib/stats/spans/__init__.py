"""Spans of text. Everything is worked out from their ends, so no cost depends on a text's length.

sets.py      spans as arrays, and which of them each answer holds
matching.py  one side's spans against another's, and agreement between workers
mentions.py  the marks that mean the same piece of text
best.py      each mention's label by Dawid-Skene, and its ends by a weighted median
metrics.py   each scope's metrics and intervals
workers.py   each worker's scores and evidence
"""
