"""Leaderboards from pairwise answers.

bradley_terry.py  scores from each pair's wins, and their intervals
weights.py        how much each worker's answers count
leaderboard.py    both in turn, for every question and ranker
"""
