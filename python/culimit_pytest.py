"""One hunt of a file of operators, as a test of pytest for each of them."""

from __future__ import annotations

import functools
import inspect
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Callable

import pytest

Json = dict[str, Any]


def culimit_command(*words: str) -> subprocess.CompletedProcess[str]:
    """The one of this environment, which need not be activated."""
    folders = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    program = shutil.which("culimit", path=folders) or "culimit"
    return subprocess.run(
        [program, *words, "--python", sys.executable], capture_output=True, text=True
    )


def names_in(file: Path) -> list[str]:
    """In another process, so that pytest's own holds none of the GPU."""
    script = (
        "import culimit, culimit_imports, sys, tokenize\n"
        "culimit_imports.Imports(sys.argv[1], tokenize.open(sys.argv[1]).read()).module()\n"
        "print('\\n', *(one.function.__name__ for one in culimit.declared))"
    )
    run = subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)
    names = run.stdout.rpartition("\n ")[2].split() if "\n " in run.stdout else []
    if run.returncode != 0 or not names:
        raise ValueError(f"{file} declares no operator, or cannot be imported\n{run.stderr}")
    return names


def complaints(report: Json, name: str) -> list[str]:
    cases = {case["id"]: case for case in report["cases"]}
    found = [
        f"{finding['title']}\n{cases[finding['case']['id']]['reason']}"
        for finding in report.get("findings", [])
        if finding["call"] == name and "known" not in finding
    ]
    found += [
        "\n".join([case["reason"], *case.get("traceback", [])])
        for case in cases.values()
        if case["verdict"] == "error" and case["params"]["function"] == name
    ]
    tested = report["coverage"].get("by_operator", {}).get(name, {})
    if not found and (not tested.get("cases") or "ended" in tested):
        found.append(f"not fully tested: {tested.get('ended', 'no case of it could be checked')}")
    return found


def tests_of(file: str, options: Sequence[str]) -> Callable[..., None]:
    # The path is from the folder of the test.
    path = Path(inspect.stack()[2].filename).parent / file

    @functools.cache
    def hunt(folder: Path) -> tuple[Path, str]:
        out = Path(tempfile.mkdtemp(prefix="culimit", dir=folder))
        run = culimit_command("hunt", str(path), "--out", str(out), *options)
        return out / "report.json", run.stdout + run.stderr

    def test(operator: str, tmp_path_factory: pytest.TempPathFactory) -> None:
        stored, output = hunt(tmp_path_factory.getbasetemp())
        report = json.loads(stored.read_text(encoding="utf-8")) if stored.exists() else {}
        found = complaints(report, operator) if "coverage" in report else [output]
        if found or "stopped" in report:
            pytest.fail("\n".join([*(found or [output]), f"Report: {stored}"]), pytrace=False)
        if doubt := report["coverage"]["by_operator"][operator].get("doubt"):
            pytest.skip(f"a failure is not accused, since {doubt}")

    return pytest.mark.parametrize("operator", names_in(path))(test)
