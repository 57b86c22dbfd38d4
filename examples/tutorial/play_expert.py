"""Stands in for the tutorial's expert: prints the right answer to each task of the queue `expert_audit`."""

import sys
from pathlib import Path

import pandas as pd

queue = pd.read_csv(sys.argv[1], dtype=str).query("queue == 'expert_audit'")
answers = pd.read_csv(Path(__file__).with_name("right_answers.csv"), dtype=str)
queue[["task_id", "sample"]].merge(answers).to_csv(sys.stdout, index=False)
