"""Runs a user's file as a module, with other values for some of its top-level constants."""

import ast
import importlib.abc
import importlib.util
import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from . import faults


def read_manifest(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def literal(value: Any) -> Any:
    """What the text of a flag or of a YAML file would mean in Python."""
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    try:
        return ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return value


def assigned(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    """Each name that the statement assigns, with its expression."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return
    value = statement.value
    for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
        names = target.elts if isinstance(target, ast.Tuple) else [target]
        is_paired = isinstance(value, ast.Tuple) and len(names) == len(value.elts) > 1
        for at, name in enumerate(names):
            if isinstance(name, ast.Name):
                yield name.id, value.elts[at] if is_paired else value  # type: ignore[attr-defined]


def top_level_numbers(source: Path) -> list[str]:
    """The names that get a plain number. One that follows from others keeps following them."""
    plain = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
    names = {}
    for statement in ast.parse(source.read_bytes(), source).body:
        for name, value in assigned(statement):
            names[name] = all(isinstance(node, plain) for node in ast.walk(value))
    return [name for name, is_plain in names.items() if is_plain]


def load(source: Path, constants: Mapping[str, Any], *, keeps_asserts: bool = True) -> ModuleType:
    faults.users_folders.add(source.parent)
    if str(source.parent) not in sys.path:
        sys.path.insert(0, str(source.parent))
    tree = ast.parse(source.read_bytes(), source)
    body: list[ast.stmt] = []
    for statement in tree.body:
        body.append(statement)
        for name, _ in assigned(statement):
            if name in constants:
                override = ast.parse(f"{name} = __histofw_constant__({name!r}, {name})").body[0]
                for node in ast.walk(override):
                    ast.copy_location(node, statement)
                body.append(override)
    tree.body = body

    def constant(name: str, written: Any) -> Any:
        # A Triton kernel can read only globals of this type.
        is_wrapped = type(written).__name__ == "constexpr"
        return type(written)(constants[name]) if is_wrapped else constants[name]

    # Its own name could be that of a package.
    module = ModuleType(f"histofw_{len(sys.modules)}")
    vars(module).update(constants, __file__=str(source), __histofw_constant__=constant)
    sys.modules[module.__name__] = module
    code = compile(tree, source, "exec", dont_inherit=True, optimize=0 if keeps_asserts else 1)
    exec(code, vars(module))
    return module


def install(files: Mapping[str, str], folder: Path) -> None:
    """Lets `import` find these modules, which are given as their texts."""

    class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
        def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
            return importlib.util.spec_from_loader(name, self) if name in files else None

        def exec_module(self, module: ModuleType) -> None:
            module.__file__ = str(folder / f"{module.__name__}.py")
            code = compile(files[module.__name__], module.__file__, "exec", dont_inherit=True)
            exec(code, vars(module))

    faults.users_folders.add(folder)
    sys.meta_path.insert(0, Finder())


class Imports:
    """Lets one process load many problems, whose helpers may have the same names."""

    def __init__(self) -> None:
        self.path = list(sys.path)
        self.finders = list(sys.meta_path)

    def forget_users(self) -> None:
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and Path(file).parent in faults.users_folders:
                del sys.modules[name]
        sys.path[:] = self.path
        sys.meta_path[:] = self.finders
