"""Measures the speed gate on a GPU: gate.py CULIMIT FOLDER [PAIRS]. It needs PyTorch."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

SCENARIO = Path(__file__).parent.parent / "examples/products/llama-8b.json"
Work = Callable[[], object]


def flagged(culimit: str, before: Path, after: Path) -> int:
    """The cases, and any total, that have regressed."""
    command = [culimit, "compare", str(before), str(after), "--max-slowdown", "5%", "--json"]
    answer = subprocess.run(command, capture_output=True, check=False).stdout
    return int(json.loads(answer)["regressions"])


def slowed(report: Path) -> Path:
    content = json.loads(report.read_text())
    for case in content["cases"]:
        for key in ("median_ms", "min_ms", "max_ms"):
            case["timing"][key] *= 1.1
    copy = report.with_name("slowed.json")
    copy.write_text(json.dumps(content))
    return copy


def milliseconds_of(work: Work) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    work()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end))


def in_bursts(product: Work) -> float:
    """As a graph, so that Python's own time does not count, and below the power limit."""
    calls = max(1, min(50, int(2 / milliseconds_of(product))))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(calls):
            product()
    times = [2.0]
    for _ in range(15):
        time.sleep(times[-1] / 1000)
        times.append(milliseconds_of(graph.replay))
    return statistics.median(times[1:]) / calls


def in_a_loop(product: Work) -> float:
    return milliseconds_of(lambda: [product() for _ in range(20)]) / 20


def pytorch_times(params: dict[str, Any]) -> dict[str, float]:
    m, n, k = (params[size] for size in "mnk")
    x, weight, y = (
        torch.randn(shape, device="cuda", dtype=torch.bfloat16)
        for shape in ((m, k), (n, k), (m, n))
    )
    transposed = weight.t()

    def product() -> object:
        return torch.mm(x, transposed, out=y)

    product()
    return {method.__name__: method(product) for method in (in_bursts, in_a_loop)}


def main(culimit: str, folder: str, pairs: str = "20") -> None:
    reports = [Path(folder, str(number), "report.json") for number in range(int(pairs) + 1)]
    start = time.monotonic()
    for report in reports:
        command = [culimit, "run", str(SCENARIO), "--out", str(report.parent)]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    print(f"One run: {(time.monotonic() - start) / len(reports):.1f} s")
    neighbours = list(zip(reports, reports[1:]))
    print("False alarms:", [flagged(culimit, before, after) for before, after in neighbours])
    print(
        "Flagged when 10% slower, of 60 cases and their total:",
        [flagged(culimit, before, slowed(after)) for before, after in neighbours],
    )
    ratios: dict[str, list[float]] = {}
    for case in json.loads(reports[-1].read_text())["cases"]:
        for method, milliseconds in pytorch_times(case["params"]).items():
            ratios.setdefault(method, []).append(case["timing"]["median_ms"] / milliseconds)
    for method, values in ratios.items():
        print(
            f"Against PyTorch {method.replace('_', ' ')}:",
            f"{sum(abs(value - 1) <= 0.05 for value in values)} within 5%,",
            f"median {statistics.median(values):.3f}, from {min(values):.3f} to {max(values):.3f}",
        )
    Path(folder, "ratios.json").write_text(json.dumps(ratios))


if __name__ == "__main__":
    main(*sys.argv[1:])
