"""Time the whole `dbt build` on a stand-alone Spark cluster, and record what reaches the driver.

spark_speed.py 1000000:2 10000000:1   so many votes on so many workers, each with one core
"""

import argparse
import json
import os
import re
from collections import Counter
from pathlib import Path

from engines import project_with
from harness import DBT
from runner import report, timed
from shapes import usual_shape, votes_file
from spark_cluster import ENVIRONMENT, running_cluster, spark_profile

VOTES_PER_PARTITION = 2_500_000


def driver_load(directory: Path) -> str:
    """From the log of the driver's garbage collector, and from Spark's log of events."""
    heap = max(map(int, re.findall(r"Pause Full.*->(\d+)M", (directory / "gc.log").read_text())))
    (events,) = (directory / "events").glob("app-*")
    received, endings = 0, Counter[str]()
    with events.open() as lines:
        tasks = (json.loads(line) for line in lines if line.startswith('{"Event":"SparkListenerTaskEnd"'))
        for task in tasks:
            # A task that was killed or lost may have no metrics.
            received += task.get("Task Metrics", {}).get("Result Size", 0)
            endings[" ".join(map(str, task["Task End Reason"].values()))[:100]] += 1
    return f"in Python; Java's heap {heap} MiB; received {received / 2**20:.0f} MiB; tasks {dict(endings)}"


def measure(votes: int, workers: int) -> None:
    with votes_file(usual_shape(votes)) as path, running_cluster(path.parent, workers) as cluster:
        directory = path.parent
        (directory / "events").mkdir()
        settings = cluster.settings(directory) | {
            "spark.driver.memory": "1g",
            "spark.driver.extraJavaOptions": f"-Xlog:gc:file={directory / 'gc.log'}",
            # Only a full collection shows what the driver really holds.
            "spark.cleaner.periodicGC.interval": "30s",
            "spark.sql.shuffle.partitions": str(max(votes // VOTES_PER_PARTITION, workers)),
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": str(directory / "events"),
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
        }
        project = project_with(
            directory / "project",
            {"models/votes.sql": f"select * from parquet.`{path}`"},
            vars={"aq_annotations": "votes"},
        )
        cost = timed([str(DBT), "build", "--project-dir", str(project), *spark_profile(project, settings)])
        report(f"{votes:,} votes, {workers} workers", cost, driver_load(directory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="+", metavar="votes:workers")
    os.environ.update(ENVIRONMENT)
    for case in parser.parse_args().cases:
        measure(*map(int, case.split(":")))


if __name__ == "__main__":
    main()
