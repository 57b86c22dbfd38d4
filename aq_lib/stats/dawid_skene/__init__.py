"""The Dawid-Skene model, fitted by EM: how each worker errs, and so which label is likeliest for each task.

Each worker has a confusion matrix. It is shrunk towards the question's pooled matrix, shifted by the worker's
overall ability, so a worker with few answers keeps the usual kinds of error at their own rate. Control
answers and expert labels are tasks whose truth is known. Classes are as likely beforehand as they are common
in the question, except on the tasks of workers who have a mix of their own.

The model takes workers' errors as independent, which makes it far too sure on real data. So its posteriors
are calibrated. Where there is a random audit, a second, blind fit never sees it, and is scored on it.

Tasks are held in batches, which stay where the engine put them. Only cells (worker, given class, true
class) travel.

    batches.py      tasks as arrays
    cells.py        the M step: from counts per cell to likelihoods
    posterior.py    the E step: from likelihoods to each task's classes
    calibration.py  from those posteriors to probabilities that hold
    audit.py        the calibration of each question, from its audited tasks
    fit.py          all of these in turn, with a worked example
    labels.py       a finished fit, applied to every task
"""
