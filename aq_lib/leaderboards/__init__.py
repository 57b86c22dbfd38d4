"""Items ranked by comparisons of two, whichever kind of answer those come from.

bradley_terry.py  scores from each pair's wins, with a term for the side
orders.py         their intervals, the orders that are shown, and what to compare next
weights.py        how much each worker's answers count
boards.py         all of these in turn, for every question and ranker
results.py        the rows that a kind yields, and its findings
"""
