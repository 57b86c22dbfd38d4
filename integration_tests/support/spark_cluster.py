"""A stand-alone Spark cluster on 127.0.0.1, started from the pyspark wheel: a master and its workers.
A Spark Connect server can stand in front of it.
"""

import json
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyspark

from harness import HOST, free_port, write_profile

WORKERS = 2
CONNECT_SERVER = "org.apache.spark.sql.connect.service.SparkConnectServer"
ENVIRONMENT = {
    "SPARK_HOME": pyspark.__path__[0],
    "SPARK_LOCAL_IP": HOST,
    "PYSPARK_PYTHON": sys.executable,
    "PYSPARK_DRIVER_PYTHON": sys.executable,
}


@dataclass(frozen=True)
class Cluster:
    url: str
    status_url: str
    directory: Path

    def status(self) -> dict:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.status_url, timeout=10) as response:
            return json.load(response)

    def settings(self, directory: Path) -> dict[str, str]:
        """Of a session that keeps its tables under `directory`."""
        return {
            "spark.master": self.url,
            "spark.driver.host": HOST,
            "spark.driver.memory": "3g",
            "spark.executor.memory": "2g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.locality.wait": "0",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": str(WORKERS),
            "spark.sql.catalogImplementation": "in-memory",
            "spark.sql.warehouse.dir": str(directory / "warehouse"),
        }


def spark_profile(directory: Path, settings: dict[str, str]) -> list[str]:
    output = {"type": "aqspark", "method": "session", "host": HOST, "schema": "aq"}
    return write_profile(directory, output | {"server_side_parameters": settings})


@contextmanager
def daemon(name: str, arguments: list[str], log: Path) -> Iterator[None]:
    command = [f"{pyspark.__path__[0]}/bin/spark-class", f"org.apache.spark.deploy.{name}"]
    environment = os.environ | ENVIRONMENT | {"SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
    with log.open("w") as output:
        process = subprocess.Popen(command + arguments, env=environment, stdout=output, stderr=output)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


@contextmanager
def running_cluster(directory: Path, workers: int = WORKERS) -> Iterator[Cluster]:
    port, status_port = free_port(), free_port()
    cluster = Cluster(f"spark://{HOST}:{port}", f"http://{HOST}:{status_port}/json/", directory)
    with ExitStack() as stack:
        options = ["--host", HOST, "--port", port, "--webui-port", status_port]
        stack.enter_context(daemon("master.Master", options, directory / "master.log"))
        for number in range(workers):
            options = ["--host", HOST, "--cores", "1", "--memory", "3g", "--webui-port", free_port()]
            options += ["--work-dir", str(directory / f"worker{number}"), cluster.url]
            stack.enter_context(daemon("worker.Worker", options, directory / f"worker{number}.log"))
        _wait_for_workers(cluster, workers)
        yield cluster


@contextmanager
def connect_server(cluster: Cluster, settings: dict[str, str]) -> Iterator[str]:
    """Gives the server's address. It holds the cluster's cores while it runs."""
    port, log = free_port(), cluster.directory / "connect.log"
    settings = settings | {
        "spark.connect.grpc.binding.address": HOST,
        "spark.connect.grpc.binding.port": port,
    }
    options = [part for name, value in settings.items() for part in ("--conf", f"{name}={value}")]
    with daemon("SparkSubmit", [*options, "--class", CONNECT_SERVER, "spark-internal"], log):
        deadline = time.monotonic() + 180
        while "Spark Connect server started" not in log.read_text():
            if time.monotonic() > deadline:
                raise RuntimeError(f"Spark Connect did not start. Its log is {log}.")
            time.sleep(1)
        yield f"sc://{HOST}:{port}"


def _wait_for_workers(cluster: Cluster, workers: int) -> None:
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline:
        try:
            if cluster.status()["aliveworkers"] == workers:
                return
        except (OSError, ValueError):
            pass
        time.sleep(1)
    raise RuntimeError(
        f"Spark did not start. Is Java 17 or later installed? The logs are in {cluster.directory}."
    )
