"""Times commands on a small and a ten times larger input: scaling.py CULIMIT FOLDER [--no-gpu]."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).parent.parent
STORED = ROOT / "results/reference/h200-standard/report.json"
CALL = (
    "[2027-01-01 00:00:00][cublasLt][1][Trace][cublasLtMatmul] A=0X10000 "
    "Adesc=[type=R_16BF rows=64 cols={k} ld=64] B=0X20000 Bdesc=[type=R_16BF rows={k} cols={n} "
    "ld={k}] C=0X30000 Cdesc=[type=R_16BF rows=64 cols={n} ld=64] D=0X30000 "
    "Ddesc=[type=R_16BF rows=64 cols={n} ld=64] computeDesc=[computeType=COMPUTE_32F "
    "scaleType=R_32F] algo=[algoId=66 tile=MATMUL_TILE_64x8] workSpace=0X40000 "
    "workSpaceSizeInBytes=33554432 beta=0 outOfPlace=0 stream=0X0\n"
)
OPERATOR = """
@culimit.operator(x=culimit.tensor("N C"), sizes={{"C": 128}}, types=["bf16"])
def scale_{0}(x):
    return x * {0}
"""
Words = list[str]


class Inputs:
    """Each method writes an input of that size, and gives the command that reads it."""

    def __init__(self, culimit: str, folder: Path) -> None:
        self.culimit = culimit
        self.folder = folder

    def run(self, words: Words) -> float:
        start = time.monotonic()
        done = subprocess.run(
            [self.culimit, *words], cwd=self.folder, capture_output=True, text=True, check=False
        )
        # A hunt exits 1 if it finds a bug.
        if done.returncode > 1:
            sys.exit(f"{' '.join(words)} exited {done.returncode}\n{done.stdout}{done.stderr}")
        return time.monotonic() - start

    def write(self, name: str, text: str) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def scenario(self, name: str, cases: list[dict[str, object]]) -> Words:
        return ["run", self.write(f"{name}.json", json.dumps({"cases": cases})), "--out", name]

    def record(self, calls: int) -> Words:
        lines = "".join(CALL.format(n=8 + at // 100, k=64 + 8 * (at % 100)) for at in range(calls))
        log = self.write(f"{calls}.log", lines * 20)
        return ["record", "--log", log, "--out", f"calls-{calls}.json"]

    def check(self, calls: int) -> Words:
        return ["check", f"calls-{calls}.json", "--device", "host"]

    def replay(self, calls: int) -> Words:
        self.run([*self.record(calls)[:-1], f"replay-{calls}.json"])
        return ["run", f"replay-{calls}.json", "--out", f"replayed-{calls}"]

    def compare_replays(self, calls: int) -> Words:
        self.write(
            f"same-{calls}.json", (self.folder / f"replayed-{calls}/report.json").read_text()
        )
        return ["compare", f"replayed-{calls}", f"same-{calls}.json", "--max-slowdown", "50%"]

    def hunt(self, target: str) -> Callable[[int], Words]:
        return lambda cases: [
            *("hunt", target, "--max-cases", str(cases), "--budget", "5m"),
            *("--out", f"hunt-{Path(target).stem}-{cases}"),
        ]

    def operators(self, count: int) -> Words:
        text = "import culimit\n" + "".join(OPERATOR.format(at + 2) for at in range(count))
        return ["hunt", self.write(f"ops{count}.py", text), "--budget", "5m", "--out", f"o{count}"]

    def init(self, count: int) -> Words:
        text = "".join(f"def f{at}(x, weight):\n    return x * weight\n" for at in range(count))
        return ["init", self.write(f"plain{count}.py", "import torch\n" + text)]

    def programs(self, count: int) -> Words:
        text = "a = input.s32; b = input.s32; m = mul.s32(a, {}); r = xor.s32(m, b); output.s32(r)"
        cases: list[dict[str, object]] = [
            {"name": f"p{at}", "probe": "program", "params": {"program": text.format(at + 3)}}
            for at in range(count)
        ]
        return self.scenario(f"programs-{count}", cases)

    def collective(self, mebibytes: int) -> Words:
        params = {"elements": mebibytes << 18, "ranks": 2}
        return self.scenario(f"sum-{mebibytes}", [{"probe": "collective", "params": params}])

    def consensus(self, passes: int) -> Words:
        params = {"passes": passes, "burn": 0}
        return self.scenario(f"vote-{passes}", [{"probe": "consensus", "params": params}])

    def stored_runs(self, count: int) -> str:
        report = json.loads(STORED.read_text())
        name, uuid = report["environment"]["host"]["name"], report["environment"]["device"]["uuid"]
        text = STORED.read_text()
        for at in range(count):
            own = text.replace(uuid, f"GPU-{at:08}").replace(f'"{name}"', f'"n{at // 8}"')
            self.write(f"runs-{count}/{at}/report.json", own)
        return f"runs-{count}"

    def fleet(self, count: int) -> Words:
        return ["fleet", self.stored_runs(count), "--spec", self.write("spec.json", '{"gpus": 8}')]

    def compare(self, count: int) -> Words:
        return ["compare", f"runs-{count}"]

    def bundle(self, count: int) -> Words:
        run = ROOT / "results/miscompiles/13.0"
        cases = json.loads((run / "report.json").read_text())["cases"]
        named = [f"--case={case['id']}" for case in cases if "known" in case][:count]
        return ["bundle", str(run.resolve()), *named, "--out", f"bundle-{count}.zip"]


def main() -> None:
    inputs = Inputs(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]))
    inputs.folder.mkdir(parents=True)
    lora = str((ROOT / "examples/products/lora.json").resolve())
    rows: list[tuple[str, str, int, Callable[[int], Words]]] = [
        ("`record --log`", "distinct calls, made 20 times each", 2000, inputs.record),
        ("`check` of a workload", "calls", 2000, inputs.check),
        ("`init` of a Python file", "functions", 100, inputs.init),
        ("`fleet --spec`", "`standard` runs", 80, inputs.fleet),
        ("`compare`", "`standard` runs", 80, inputs.compare),
        ("`bundle` of miscompiles", "bugs", 5, inputs.bundle),
    ]
    if "--no-gpu" not in sys.argv:
        rows += [
            ("`run` of a workload", "small calls", 200, inputs.replay),
            ("`compare --max-slowdown`", "calls", 200, inputs.compare_replays),
            ("`hunt` of a workload", "sizes", 200, inputs.hunt(lora)),
            ("`hunt compiler`", "batches", 30, inputs.hunt("compiler")),
            ("`hunt` of your operators", "operators", 2, inputs.operators),
            ("`run` of programs", "programs", 30, inputs.programs),
            ("`run` of an all-reduce", "MiB on 2 ranks", 25, inputs.collective),
            ("`run` of a vote", "passes", 10, inputs.consensus),
        ]
    print("| Command | Small input | Seconds | Ten times as much |\n|---|---|---|---|")
    for command, unit, size, words_for in rows:
        small, large = (inputs.run(words_for(count)) for count in (size, 10 * size))
        print(f"| {command} | {size:,} {unit} | {small:.2f} | {large:.2f} |", flush=True)
    for words in (["info"], ["list", "bugs"]):
        print(f"`{' '.join(words)}`: {inputs.run(words):.2f} s")


if __name__ == "__main__":
    main()
