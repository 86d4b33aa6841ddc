"""The built-in operators and the scripts of failures, with PyTorch on the CPU."""

import json
import os
import pathlib
import runpy
import subprocess
import sys
import zipfile

ROOT = pathlib.Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "python"))
import culimit  # noqa: E402

# PyTorch has these only for a GPU.
FOR_GPU = {
    *("attention_efficient", "attention_efficient_masked", "attention_efficient_biased"),
    *("attention_cudnn_causal", "scaled_mm_rowwise", "rfft_of_halves", "lstm_cell", "gru_cell"),
}

WRAPS = """
import culimit, torch
from culimit import indices, tensor

def wrapped(count):
    return torch.arange(count) % 2**16

@culimit.operator(x=tensor("N C H W"), sizes={"C": 2, "H": 2, "W": 2})
def in_output(x):
    return torch.fft.fft(x[wrapped(len(x))].float())

@culimit.operator(w=tensor("C"), x=tensor("N C"), sizes={"C": 3}, backward=True)
def in_sum(x, w):
    return x * torch.where((torch.arange(len(x)) < 2**16)[:, None], w, w.detach())

@culimit.operator(table=tensor("V 2"), ids=indices("N", below="V"), sizes={"N": 2000})
def in_lookup(table, ids):
    return table[ids % 2**16]
"""


def run_culimit(*words):
    return subprocess.run([os.environ["CULIMIT"], *words], capture_output=True, text=True)


def on_host(folder, *words):
    run_culimit(*words, "--device", "host", "--python", sys.executable, "--out", folder / "run")
    return json.loads((folder / "run/report.json").read_text())


def cases_of(operator):
    name = operator.function.__name__
    thin = {axis: (rule.usual or [4 * rule.multiple_of])[0] for axis, rule in operator.axes.items()}
    return [
        {
            "name": f"{name}-{axis}",
            "probe": "operator",
            "params": {
                "function": name,
                "axis": axis,
                "type": operator.types[-1],
                "length": 115 * rule.multiple_of,
                "sizes": " ".join(f"{one}={thin[one]}" for one in thin if one != axis) or "none",
            },
        }
        for axis, rule in operator.axes.items()
        if not rule.is_fixed and name not in FOR_GPU
    ]


def test_each_built_in_operator_passes_at_a_small_size(tmp_path):
    for family in ROOT.glob("operators/torch_*.py"):
        runpy.run_path(str(family))
    assert len(culimit.declared) >= 250
    scenario = tmp_path / "small.json"
    scenario.write_text(json.dumps({"cases": sum(map(cases_of, culimit.declared), [])}))
    cases = on_host(tmp_path, "run", scenario)["cases"]
    assert [
        (one["id"], one["reason"]) for one in cases if one["verdict"] in ("fail", "error")
    ] == []
    passed = {one["params"]["function"] for one in cases if one["verdict"] == "pass"}
    assert passed | FOR_GPU == {one.function.__name__ for one in culimit.declared}


def test_a_script_shows_its_failure_and_passes_once_that_is_mended(tmp_path):
    (tmp_path / "wraps.py").write_text(WRAPS)
    report = on_host(tmp_path, "hunt", tmp_path / "wraps.py", "--max-memory", "48MiB")
    assert sorted((one["call"], one["result"]) for one in report["findings"]) == [
        ("in_lookup", "output"),
        ("in_output", "output"),
        ("in_sum", "grad:w"),
    ]
    bundled = run_culimit("bundle", tmp_path / "run", "--verify", "--out", tmp_path / "b.zip")
    assert bundled.stdout.count("the bug reproduces") == 3, bundled.stdout
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        scripts = [bundle.read(name).decode() for name in bundle.namelist() if "repro.py" in name]
    for script in scripts:
        assert "culimit" not in script and script.count("\n") <= 32
        mended = subprocess.run([sys.executable, "-c", script.replace("2 ** 16", "2 ** 40")])
        assert mended.returncode == 0, script
