"""How the work was drawn and checked, where that is not at random and task by task.

parts.py       which parts of the work an audit has left out, and which it has checked more than others
weights.py     each audited task's weight, so that the audit stands for the work
signs.py       whether the audited tasks were picked for their votes
audits.py      those three in turn, for every question
escalation.py  whether more votes were bought after a disagreement
allowances.py  what unaudited work, experts' errors and clusters do to a figure and its interval
"""
