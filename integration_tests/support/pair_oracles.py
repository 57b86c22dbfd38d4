"""Rankings as evalica computes them."""

import evalica
import numpy as np

WINNERS = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}


def evalica_scores(answers, weights=None):
    """Bradley-Terry scores on our scale: logarithms with a mean of 0."""
    winners = answers["label"].map(WINNERS).tolist()
    logs = np.log(evalica.bradley_terry(answers["left"], answers["right"], winners, weights=weights).scores)
    return logs - logs.mean()
