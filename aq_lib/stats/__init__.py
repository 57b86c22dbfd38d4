"""The statistical methods, as functions of arrays and frames. They know of no engine and no file."""
