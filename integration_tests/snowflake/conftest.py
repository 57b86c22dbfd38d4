"""The stand-in runs in an environment of its own, so the search for doctests must not import it."""

collect_ignore = ["stand_in.py"]
