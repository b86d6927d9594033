"""A server of its own on loopback, under a mixed load: `python -m benchmarks.load [--clients N] [--requests N]`."""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from tests.server.servers import EXAMPLES, PDF, Server, serving

HEALTH_LIMIT_SECONDS = 0.2
MEMORY_GROWTH_LIMIT = 1.1
PROBE_SECONDS = 0.05
SAMPLES = 8
MAX_BYTES = 1_000_000


class Call(NamedTuple):
    """A request, and the status that it should get."""

    status: int
    method: str
    path: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Load:
    seconds: float
    statuses: Counter[int]
    unexpected: int
    health_seconds: list[float]
    megabytes: list[tuple[float, float]]
    """The resident memory of the server and of its workers, after each equal share of the requests."""

    @property
    def growth(self) -> float:
        """From a quarter of the way, when every worker has loaded its libraries, to the highest later sample."""
        totals = [sum(sample) for sample in self.megabytes[SAMPLES // 4 - 1 :]]
        return max(totals) / totals[0]


def mixed_calls(count: int) -> list[Call]:
    """One in five is bad. Each text and each inline schema is new, so that a cache without a bound would show."""
    texts = [json.loads(line)["input"] for line in (EXAMPLES / "cases.jsonl").read_bytes().splitlines()]
    chance, oversized = random.Random(0), bytes(3 * MAX_BYTES)

    def call(number: int) -> Call:
        text = f"{chance.choice(texts)}\nSheet {number}"
        prompt = f"Write TOML with shop.name (string) and shop.floor_{number} (integer)."
        weights = {
            25: [(200, "/extract/text", {"json": {"text": text, "schema_name": "invoice"}})],
            10: [
                (200, "/extract/file?details=true", {"files": {"file": PDF}}),
                (202, "/documents", chance.choice([{"files": {"file": PDF}}, {"json": {"text": text}}])),
                (200, "/grade", {"json": {"response": "a = 1", "format": "toml", "require": ["a", "b"]}}),
            ],
            5: [
                (200, "/extract/text", {"json": {"text": text, "schema": f"total number, note_{number}"}}),
                (200, "/generate", {"json": {"prompt": prompt, "format": "toml"}}),
                *((200, path, {}) for path in ("/documents", "/schemas", "/metrics")),
            ],
            2.5: [
                (400, "/extract/text", {"content": "{", "headers": {"Content-Type": "application/json"}}),
                (403, "/extract/text", {"json": {"text": text}, "headers": {"Origin": "null"}}),
                (413, "/extract/file", {"files": {"file": oversized}}),
                (415, "/extract/file", {"files": {"file": chance.randbytes(5_000)}}),
                (422, "/extract/file", {"files": {"file": PDF[:300]}}),
                (422, "/extract/text", {"json": {"text": ""}}),
                (422, "/extract/text", {"json": {"text": text, "schema_name": "nonesuch"}}),
                (422, "/extract/text", {"json": {"text": text, "schema": {"type": "thing"}}}),
            ],
        }
        shares, kinds = zip(*((share, kind) for share, kinds in weights.items() for kind in kinds), strict=True)
        ((status, path, options),) = chance.choices(kinds, shares)
        return Call(status, "POST" if options else "GET", path, options)

    return [call(number) for number in range(count)]


def measure(clients: int = 50, requests: int = 2_000) -> Load:
    calls, options = mixed_calls(requests), ("--workers", min(os.cpu_count() or 1, 4))
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), *options, FIELDWRIGHT_MAX_BYTES=str(MAX_BYTES)) as server,
        # In a process of its own, or it would time the clients' threads as much as the server.
        ProcessPoolExecutor(1) as prober,
        ThreadPoolExecutor(clients) as threads,
    ):
        server.get("/health").raise_for_status()
        (running := Path(folder, "running")).touch()
        health = prober.submit(_probe, server.base_url.port, running)
        started, statuses, megabytes = time.perf_counter(), [], []
        try:
            for response in threads.map(lambda call: server.request(call.method, call.path, **call.options), calls):
                statuses.append(response.status_code)
                if len(statuses) * SAMPLES >= (len(megabytes) + 1) * requests:
                    megabytes.append(_megabytes(server))
        finally:
            running.unlink()
        unexpected = sum(status != call.status for status, call in zip(statuses, calls, strict=True))
        return Load(time.perf_counter() - started, Counter(statuses), unexpected, health.result(), megabytes)


def _probe(port: int, running: Path) -> list[float]:
    """How long `/health` takes on a new connection, again and again while the file exists."""
    seconds = []
    while running.exists():
        started, connection = time.perf_counter(), HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request("GET", "/health")
        if json.load(connection.getresponse()) != {"status": "ok"}:
            raise SystemExit("/health failed.")
        seconds.append(time.perf_counter() - started)
        connection.close()
        time.sleep(PROBE_SECONDS)
    return seconds


def _megabytes(server: Server) -> tuple[float, float]:
    own = psutil.Process(server.process.pid).memory_info().rss
    return own / 1e6, sum(worker.memory_info().rss for worker in server.workers()) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--requests", type=int, default=2_000)
    arguments = parser.parse_args()
    load = measure(arguments.clients, arguments.requests)
    health = [1000 * seconds for seconds in load.health_seconds]
    print(f"{arguments.requests:,} requests from {arguments.clients} clients in {load.seconds:.0f} s")
    print(f"Statuses: {dict(sorted(load.statuses.items()))}, of which {load.unexpected} were not the expected one")
    print(f"/health, {len(health):,} times: median {statistics.median(health):.0f} ms, slowest {max(health):.0f} ms")
    print(f"Server, MB:  {' '.join(f'{own:.0f}' for own, _ in load.megabytes)}")
    print(f"Workers, MB: {' '.join(f'{workers:.0f}' for _, workers in load.megabytes)}")
    print(f"Growth of the sum after the first quarter: {load.growth - 1:.1%}")
    if load.unexpected or max(load.health_seconds) > HEALTH_LIMIT_SECONDS or load.growth > MEMORY_GROWTH_LIMIT:
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
