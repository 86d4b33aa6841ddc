"""Prints as JSON what a Python file defines, without running any of it.

The arguments are a copy of the file, and the name to call it by.
"""

from __future__ import annotations

import ast
import json
import symtable
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ARRAYS = ("torch", "cupy", "jax", "numpy")


def written_names(function: ast.FunctionDef) -> set[str]:
    """Those whose elements it assigns to, or that it passes as out=."""
    targets = [
        node.value
        for node in ast.walk(function)
        if (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.keyword) and node.arg == "out")
    ]
    return {
        node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)
    }


def outline_of(function: ast.FunctionDef) -> Json:
    positional = function.args.posonlyargs + function.args.args
    required = positional[: len(positional) - len(function.args.defaults)]
    decorators = [ast.unparse(decorator) for decorator in function.decorator_list]
    return {
        "name": function.name,
        "required": [
            {
                "name": parameter.arg,
                "annotation": ast.unparse(parameter.annotation) if parameter.annotation else "",
                "is_written": parameter.arg in written_names(function),
            }
            for parameter in required
        ],
        **({} if function.args.vararg else {"most": len(positional)}),
        "is_decorated": bool(decorators),
        "is_kernel": any("triton" in text or "cuda.jit" in text for text in decorators),
        "returns": any(isinstance(node, ast.Return) and node.value for node in ast.walk(function)),
        "takes_dlpack": "from_dlpack" in ast.unparse(function),
    }


def outline(text: str, name: str) -> Json:
    try:
        tree = ast.parse(text, name)
        names = sorted(symtable.symtable(text, name, "exec").get_identifiers())
    except SyntaxError as error:
        return {"mistake": f"{name}:{error.lineno}: {error.msg}"}
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported |= {(node.module or "").partition(".")[0], node.names[0].name}
    if "triton" in imported and "cupy" not in imported:
        imported.add("torch")
    return {
        "names": names,
        "has_other_names": "*" in imported or "globals" in text or "__getattr__" in names,
        "arrays": next((module for module in ARRAYS if module in imported), "dlpack"),
        "functions": [outline_of(node) for node in tree.body if isinstance(node, ast.FunctionDef)],
    }


if __name__ == "__main__":
    source = Path(sys.argv[1]).read_text(encoding="utf-8", errors="replace")
    print(json.dumps(outline(source, sys.argv[2])))
