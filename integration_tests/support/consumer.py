"""Someone else's dbt project, with a table of their own and the package installed."""

import json
from pathlib import Path

from harness import run_dbt

PROFILE = """
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: "{{ env_var('AQ_DATABASE') }}"}
"""
REVIEWS = """
select * from (values (1, 'ann', true), (1, 'bob', false), (2, 'ann', true), (2, 'bob', true),
    (3, 'ann', false), (3, 'bob', false)) as reviews (task, worker, label)
"""


def consumer(directory: Path, package: dict[str, str], **variables: object) -> Path:
    """Writes a project and installs the package. JSON is YAML too."""
    project = {"name": "shop", "version": "1.0.0", "profile": "shop", "vars": variables}
    (directory / "models").mkdir()
    (directory / "models" / "reviews.sql").write_text(REVIEWS)
    (directory / "dbt_project.yml").write_text(json.dumps(project))
    (directory / "packages.yml").write_text(json.dumps({"packages": [package]}))
    (directory / "profiles.yml").write_text(PROFILE)
    run_dbt(directory, ["deps"], project=directory).succeeded()
    return directory
