"""The text of one function, with the imports and definitions of its file that it needs."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
from typing import Any, Callable


def bound_names(statement: ast.AST) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def without_declaration(function: ast.FunctionDef) -> None:
    """The outermost decorator is culimit's. Annotations would only need more imports."""
    del function.decorator_list[:1]
    function.returns = None
    for parameter in function.args.args:
        parameter.annotation = None


@functools.cache
def source_of(function: Callable[..., Any]) -> str:
    """It is empty where the function is not defined at the top of a file."""
    file = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", "")
    statements = ast.parse("".join(linecache.getlines(file))).body
    kept = [
        one
        for one in statements
        if isinstance(one, ast.FunctionDef) and one.name == function.__name__
    ][-1:]
    for definition in kept:
        without_declaration(definition)
    needed: list[ast.stmt] = [*kept]
    used: set[str] = set()
    for statement in needed:
        used |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        needed += [one for one in statements if one not in needed and bound_names(one) & used]
    text = ""
    for statement in sorted(needed, key=lambda one: one.lineno):
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            statement.names = [one for one in statement.names if bound_names(one) & used]
        else:
            text += "\n"
        text += ast.unparse(statement) + "\n"
    return text
