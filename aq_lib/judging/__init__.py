"""Model judges against people and experts, whatever the kind of answer.

runs.py     each run of a model, beside what the people and the expert said of its task
design.py   how the checked tasks were drawn, and their weights
cells.py    the sums on which a judge is scored
classes.py  how it fares on each class, or on each part of a scale
labels.py   its precision, recall and corrected share of each label
"""
