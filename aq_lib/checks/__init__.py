"""Doubts about the input, from counts and distinct values. docs/warnings.md explains them."""
