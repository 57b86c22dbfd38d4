"""Importing this parses the package once, which fills dbt's caches for the forks of this process.

Only what follows from a template's text is kept, so each fork still renders it with its own settings.
dbt imports every module whose name starts with `dbt_`, so this one must not, or benchmarks would run it too.
"""

import gc
import tempfile
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt.deprecations import reset_deprecations
from dbt_common.clients import jinja
from dbt_common.tests import enable_test_caching

ROOT = Path(__file__).resolve().parents[2]
COMPILED = {}
compile_template = jinja.MacroFuzzEnvironment.compile


def compile_once(environment, source):
    key = type(environment), source
    if key not in COMPILED:
        COMPILED[key] = compile_template(environment, source)
    return COMPILED[key]


jinja.MacroFuzzEnvironment.compile = compile_once
enable_test_caching()
with tempfile.TemporaryDirectory() as folder:
    places = ["--project-dir", ROOT, "--profiles-dir", ROOT, "--target-path", folder, "--log-path", folder]
    # The static parser starts threads, and a fork would wait for them for ever.
    parsed = dbtRunner().invoke(["parse", "--log-level", "none", "--no-static-parser", *map(str, places)])
# A package that does not parse is reported by the builds themselves.
for macro in parsed.result.macros.values() if parsed.success else ():
    jinja.get_template(macro.macro_sql, {})
# dbt gives each of these warnings once in a process.
reset_deprecations()
# Collections would walk, and so copy, all of this in each fork.
gc.freeze()
