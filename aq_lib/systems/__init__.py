"""Each system's mean rating or share of each label, by the people and by each judge.

values.py      what the people and each run of a judge say of a task, as numbers
correction.py  a judge's numbers, corrected for its errors on each system
sums.py        the sums by cluster from which means and paired differences get their errors
severity.py    what raters of different severity do to a difference
rows.py        intervals, ranks and differences
tables.py      all of these in turn, for every question, scorer and label
"""
