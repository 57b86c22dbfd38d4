"""The rules: figures in, coded rows out. Each has its words beside it, and none knows of an engine."""
