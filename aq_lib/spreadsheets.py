"""Keeps a spreadsheet from taking text for a formula. The patterns are DuckDB's, for both kinds of export.

An apostrophe goes before each sign that could start one: at the start of the text, and wherever a spreadsheet
that splits on another separator would start a cell. A plain number is no formula. readers/inputs.py takes one
apostrophe off again, so text that had one there gets a second.
"""

PATTERNS = {
    "number": r"[-+]?[0-9]+([.][0-9]+)?",
    "formula": r"""(^|[;\t\r\n])('*[\s"]*[-+=@\x{FF1D}\x{FF0B}\x{FF0D}\x{FF20}])""",
    "disarmed": r"\1'\2",
}
