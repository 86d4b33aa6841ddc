"""Imports the user's file as its user would, and tells which other files came with it."""

from __future__ import annotations

import ast
import importlib
import importlib.machinery
import importlib.util
import inspect
import linecache
import os
import sys
import sysconfig
from pathlib import Path
from types import CodeType, ModuleType


class HeldFile(importlib.machinery.SourceFileLoader):
    """Serves the text that the run holds, also where its own package imports it."""

    def __init__(self, name: str, path: str, text: str) -> None:
        super().__init__(name, path)
        self.text = text

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name != self.name:
            return None
        return importlib.util.spec_from_file_location(name, self.path, loader=self)

    def get_code(self, _: str) -> CodeType:
        return compile(self.text, self.path, "exec", dont_inherit=True)


def import_root(path: Path, text: str) -> Path:
    """The folder above its outermost package, whether or not that has an __init__.py.

    A name with a dot in it cannot be part of a package.
    """
    levels = [
        node.level for node in ast.walk(ast.parse(text, path)) if isinstance(node, ast.ImportFrom)
    ]
    depth = max(levels, default=0)
    for above, folder in enumerate(path.parents):
        if above >= depth and not (folder / "__init__.py").exists():
            return path.parent if "." in str(path.relative_to(folder).with_suffix("")) else folder
    return path.parent


class Imports:
    def __init__(self, file: str, text: str) -> None:
        path = Path(os.path.abspath(file))
        root = import_root(path, text)
        self.relative = path.relative_to(root)
        parts = self.relative.with_suffix("").parts
        self.name = ".".join(parts[:-1] if parts[1:] and parts[-1] == "__init__" else parts)
        if len(parts) == 1 and (self.name in sys.modules or "." in self.name):
            self.name = self.name.replace(".", "_") + "_under_test"
        self.seen = {*sys.modules, self.name}
        sys.path.insert(0, str(root))
        # Last, so that a module of the package does not hide another of its name.
        sys.path.append(str(path.parent))
        # Tracebacks and Triton read the source from there.
        linecache.cache[str(path)] = (len(text), None, text.splitlines(keepends=True), str(path))
        sys.meta_path.insert(0, HeldFile(self.name, str(path), text))
        self.unreported = [{"path": file, "module": str(self.relative)}, {"path": sys.executable}]

    def module(self) -> ModuleType:
        return importlib.import_module(self.name)

    def new_files(self) -> list[dict[str, str]]:
        files, self.unreported = self.unreported, []
        for name in sorted(set(sys.modules) - self.seen):
            self.seen.add(name)
            # Asked in another way, a lazy module would load itself.
            file = inspect.getattr_static(sys.modules.get(name), "__file__", None)
            if isinstance(file, str) and os.path.isfile(file):
                files += self.describe(name.split("."), Path(os.path.abspath(file)))
        return files

    def describe(self, parts: list[str], path: Path) -> list[dict[str, str]]:
        relative = Path(*path.parts[-len(parts) - (path.stem == "__init__") :])
        # A module that a framework has generated does not lie where its name says.
        if [part.partition(".")[0] for part in relative.parts[: len(parts)]] != parts:
            return []
        is_own_package = parts[0] == self.name.partition(".")[0]
        if {"site-packages", "dist-packages"} & set(path.parts) and not is_own_package:
            records = path.parents[len(relative.parts) - 1].glob(f"{parts[0]}-*.dist-info/RECORD")
            return [] if parts[1:] else [{"path": str(one)} for one in (path, *records)]
        if path.is_relative_to(sysconfig.get_path("stdlib")) and not is_own_package:
            return []
        return [{"path": str(path), "module": str(relative)}]
