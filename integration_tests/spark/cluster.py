"""A stand-alone Spark cluster on 127.0.0.1, started from the pyspark wheel: a master and two workers.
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

from harness import HOST, free_port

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
def running_cluster(directory: Path) -> Iterator[Cluster]:
    port, status_port = free_port(), free_port()
    cluster = Cluster(f"spark://{HOST}:{port}", f"http://{HOST}:{status_port}/json/", directory)
    with ExitStack() as stack:
        options = ["--host", HOST, "--port", port, "--webui-port", status_port]
        stack.enter_context(daemon("master.Master", options, directory / "master.log"))
        for number in range(WORKERS):
            options = ["--host", HOST, "--cores", "1", "--memory", "3g", "--webui-port", free_port()]
            options += ["--work-dir", str(directory / f"worker{number}"), cluster.url]
            stack.enter_context(daemon("worker.Worker", options, directory / f"worker{number}.log"))
        _wait_for_workers(cluster)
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


def _wait_for_workers(cluster: Cluster) -> None:
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline:
        try:
            if cluster.status()["aliveworkers"] == WORKERS:
                return
        except (OSError, ValueError):
            pass
        time.sleep(1)
    raise RuntimeError(
        f"Spark did not start. Is Java 17 or later installed? The logs are in {cluster.directory}."
    )
