"""The Dawid-Skene model, fitted by EM: how each worker errs, and so which label is likeliest for each task.

Each worker has a confusion matrix. It is shrunk towards the question's pooled matrix, shifted by the worker's
overall ability, so a worker with few answers keeps the usual kinds of error at their own rate. Control
answers and expert labels are tasks whose truth is known. Classes are as likely beforehand as they are common
in the question, except on the tasks of workers who have a mix of their own.

Tasks are held in batches, which stay where the engine put them. Only cells (worker, given class, true
class) travel.

    batches.py    tasks as arrays
    cells.py      the M step: from counts per cell to likelihoods
    posterior.py  the E step: from likelihoods to each task's classes
    fit.py        the two in turn, with a worked example
"""
