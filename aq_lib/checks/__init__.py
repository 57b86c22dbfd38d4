"""Doubts about the input, from counts and distinct values. docs/reference/warnings.md explains them."""
