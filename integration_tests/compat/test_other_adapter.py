"""An engine without Python models is refused by the first model. Only `make test-compat` runs this."""

import json

from consumer import consumer
from harness import ROOT, run_dbt


def test_postgres_gets_a_clear_message(tmp_path):
    project = consumer(tmp_path, {"local": str(ROOT)}, aq_annotations="reviews")
    # The refusal needs no query, so the host is an empty socket folder.
    output = {"type": "postgres", "host": str(tmp_path), "port": 5432}
    output |= dict.fromkeys(["user", "password", "dbname", "schema"], "shop")
    (project / "profiles.yml").write_text(json.dumps({"shop": {"target": "pg", "outputs": {"pg": output}}}))

    refused = run_dbt(tmp_path, ["compile", "--no-populate-cache", "-s", "stg_aq__settings"], project)
    assert refused.returncode != 0
    assert "DuckDB or Spark, but the target is postgres" in refused.output
    assert "Traceback" not in refused.output
