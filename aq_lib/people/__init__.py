"""Sets each worker against others on like tasks. A kind shows its answers as `Seen`, and this knows no kind.

seen.py      a block's answers as marks, and the distances between them
records.py   what is found about a worker
standing.py  a worker's distance from the crowd, the experts and the controls, beside that of the others
habits.py    a constant answer, swapped labels and mix-ups
camps.py     the search for groups who agree within themselves and differ from each other
sides.py     each worker's distance from those groups, and what the groups part on
chain.py     all of these in turn
"""
