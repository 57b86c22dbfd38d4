"""What fakesnow lets through and Snowflake does not, found in compiled SQL with sqlglot's dialect."""

import re

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.qualify import qualify
from sqlglot.tokens import TokenType

FLOATS = (exp.DataType.Type.DOUBLE, exp.DataType.Type.FLOAT)
# Snowflake's reserved words that are likely as names.
RESERVED = {
    "sample",
    "row",
    "rows",
    "start",
    "values",
    "current",
    "check",
    "view",
    "some",
    "minus",
    "account",
    "issue",
}
# Its patterns are POSIX, with Perl's classes of characters but not its groups or its numbered characters.
FOREIGN_PATTERN = r"\(\?[:=!]|\\x[0-9a-f{]|\\p\{"


def functions(sql):
    """The names that are called, as written."""
    tokens = sqlglot.tokenize(sql, read="snowflake")
    return {
        name.text.lower()
        for before, name, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if after.token_type == TokenType.L_PAREN
        and name.token_type == TokenType.VAR
        and before.text.lower() not in ("as", "within")
    }


def foreign_syntax(sql):
    tree = sqlglot.parse_one(sql, read="snowflake")
    found = [f"anti join {join.this}" for join in tree.find_all(exp.Join) if join.kind in ("ANTI", "SEMI")]
    found += ["a window clause" for select in tree.find_all(exp.Select) if select.args.get("windows")]
    found += [
        "row_number without an order"
        for window in tree.find_all(exp.Window)
        if isinstance(window.this, exp.RowNumber) and not window.args.get("order")
    ]
    found += ["concat_ws, which is NULL if any part is" for _ in tree.find_all(exp.ConcatWs)]
    found += [
        f"the name {name.name}"
        for name in tree.find_all(exp.Identifier)
        if not name.quoted and name.name.lower() in RESERVED
    ]
    texts = [text.name for text in tree.find_all(exp.Literal) if text.is_string]
    return found + [f"the pattern {text}" for text in texts if re.search(FOREIGN_PATTERN, text)]


def inexact_quotients(sql, columns):
    """Snowflake keeps six decimals of a quotient or a mean of whole numbers. PostgreSQL may keep none."""
    schema = {
        "SHOP": {
            "AQ": {
                table: {f'"{name}"': kind for name, kind in kinds.items()} for table, kinds in columns.items()
            }
        }
    }
    tree = qualify(
        sqlglot.parse_one(sql, read="snowflake"),
        schema=schema,
        dialect="snowflake",
        validate_qualify_columns=False,
    )
    tree = annotate_types(tree, schema=schema, dialect="snowflake")

    def is_float(node):
        if isinstance(node, exp.Sqrt | exp.Ln | exp.Pow):
            return True
        if isinstance(node, exp.Column | exp.Cast):
            return node.is_type(*FLOATS)
        if isinstance(node, exp.Case):
            return any(
                is_float(part)
                for part in [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
                if part
            )
        if isinstance(node, exp.Window | exp.Nullif):
            return is_float(node.this)
        return not isinstance(node, exp.Count) and any(map(is_float, node.iter_expressions()))

    def is_halving(node):
        return (
            isinstance(node, exp.Div)
            and node.expression.is_number
            and node.expression.name in ("1", "2", "4")
        )

    quotients = tree.find_all(exp.Div, exp.Avg, exp.VariancePop)
    return [node.sql("snowflake")[:160] for node in quotients if not is_float(node) and not is_halving(node)]
