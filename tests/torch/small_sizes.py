"""small_sizes.py CULIMIT: runs each built-in operator along each axis, on the CPU at a small size."""

import json
import pathlib
import runpy
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "python"))
import culimit  # noqa: E402

# PyTorch has these only for a GPU.
FOR_GPU = {
    *("attention_efficient", "attention_efficient_masked", "attention_efficient_biased"),
    *("attention_cudnn_causal", "scaled_mm_rowwise", "rfft_of_halves", "lstm_cell", "gru_cell"),
}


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


for family in sorted(ROOT.glob("operators/torch_*.py")):
    runpy.run_path(str(family))
assert len(culimit.declared) >= 250
with tempfile.TemporaryDirectory() as folder:
    scenario = pathlib.Path(folder, "small.json")
    scenario.write_text(json.dumps({"cases": sum(map(cases_of, culimit.declared), [])}))
    command = [sys.argv[1], "run", scenario, "--device", "host", "--python", sys.executable]
    subprocess.run([*command, "--out", f"{folder}/run"], stdout=subprocess.DEVNULL)
    cases = json.loads(pathlib.Path(folder, "run/report.json").read_text())["cases"]

wrong = [case for case in cases if case["verdict"] in ("fail", "error")]
unchecked = {case["params"]["function"] for case in cases} - {
    case["params"]["function"] for case in cases if case["verdict"] == "pass"
}
for case in cases:
    if case in wrong or case["params"]["function"] in unchecked:
        print(case["id"], case["verdict"], case["reason"])
print(f"{len(cases)} cases, {len(wrong)} wrong, and {len(unchecked)} operators without a pass")
sys.exit(bool(wrong or unchecked))
