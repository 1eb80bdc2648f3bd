"""Writes a function, with all that it uses, as a file that another process can run."""

import ast
import functools
import inspect
import linecache
import pickle
import sys
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any


def _layers(value: Any) -> list[Any]:
    """The value, and what lies within each of its decorators, such as Triton's."""
    layers = [value]
    while len(layers) < 8 and (
        names := [name for name in ("__wrapped__", "fn") if hasattr(layers[-1], name)]
    ):
        layers.append(getattr(layers[-1], names[0]))
    return layers


def plain_function(value: Any) -> FunctionType | None:
    inner = _layers(value)[-1]
    return inner if isinstance(inner, FunctionType) else None


def _function_of(value: Any) -> FunctionType | None:
    """A class has no code of its own, so one of its methods shows where it was written."""
    if isinstance(value, type):
        methods = (
            plain_function(getattr(member, "__func__", member)) for member in vars(value).values()
        )
        return next(filter(None, methods), None)
    return plain_function(value)


def _definition(value: Any, function: FunctionType) -> ast.AST:
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    found = []
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(value, type):
            if (
                isinstance(node, ast.ClassDef)
                and node.name == value.__name__
                and node.lineno <= code.co_firstlineno <= (node.end_lineno or 0)
            ):
                found.append(node)
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if first == code.co_firstlineno and getattr(node, "name", "<lambda>") == code.co_name:
                found.append(node)  # type: ignore[arg-type]
    if len(found) != 1:
        cause = "its line has several lambdas" if found else "Python has not kept its source"
        raise ValueError(
            f"histofw cannot take {code.co_name}, because {cause}; define it with def, in a file "
            "or a notebook's cell"
        )
    return found[0]


def _global_names(function: Any) -> set[str]:
    code = getattr(function, "__code__", function)
    inner = [_global_names(one) for one in code.co_consts if inspect.iscode(one)]
    return {*code.co_names, *code.co_freevars}.union(*inner)


class Module:
    """Its statements are in an order in which they can run."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.written: dict[str, Any] = {}

    def add(self, name: str, value: Any, home: Mapping[str, Any] | None = None) -> None:
        """`home` holds the globals of the function that uses it. None for the function itself."""
        if name in self.written:
            if self.written[name] is not value:
                raise ValueError(
                    f"histofw cannot take this function, because {name} means two things in it"
                )
            return
        self.written[name] = value
        if isinstance(value, ModuleType):
            self.statements.append(f"import {value.__name__} as {name}")
            return
        if isinstance(value, functools.partial):
            self.add(f"{name}_whole", value.func, home)
            self.add(f"{name}_given", (value.args, value.keywords), {})
            given = f"*{name}_given[0], **{name}_given[1]"
            self.statements.append(
                f"{name} = __import__('functools').partial({name}_whole, {given})"
            )
            return
        function = _function_of(value) if callable(value) else None
        origin = getattr(function or value, "__module__", "")
        is_named = (
            getattr(sys.modules.get(origin), str(getattr(value, "__name__", "")), None) is value
        )
        if function and (
            home is None or function.__globals__ is home or not is_named or origin == "__main__"
        ):
            self.add_definition(name, value, function)
        elif is_named and origin != "__main__":
            self.statements.append(f"from {origin} import {value.__name__} as {name}")
        else:
            self.statements.append(f"{name} = {self.expression(name, value)}")

    def add_definition(self, name: str, value: Any, function: FunctionType) -> None:
        node = _definition(value, function)
        # A wrapper that was put on by a call is not in the source of what it wraps.
        if len(_layers(value)) - 1 > len(getattr(node, "decorator_list", [])):
            if not isinstance(value, FunctionType):
                raise ValueError(f"histofw cannot take the wrapper of {name}; put it on with @")
            function, node = value, _definition(value, value)
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            self.fix_defaults(name, node.args, function)
        scope = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        # A parameter or a local variable may have the name of a large global array.
        local = {one.arg for one in ast.walk(node) if isinstance(one, ast.arg)}
        local |= {
            one.id
            for one in ast.walk(node)
            if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)
        }
        defaults = [
            one
            for part in ast.walk(node)
            if isinstance(part, ast.arguments)
            for one in [*part.defaults, *filter(None, part.kw_defaults)]
        ]
        local -= _global_names(function) | {one.id for one in defaults if isinstance(one, ast.Name)}
        used = dict.fromkeys(one.id for one in ast.walk(node) if isinstance(one, ast.Name))
        for other in used:
            if other in scope and other not in local and other != getattr(node, "name", ""):
                self.add(other, scope[other], function.__globals__)
        own = getattr(node, "name", None)
        self.statements.append(ast.unparse(node) if own else f"{name} = {ast.unparse(node)}")
        if own and own != name:
            self.statements.append(f"{name} = {own}")

    def fix_defaults(self, name: str, parameters: ast.arguments, function: FunctionType) -> None:
        """Their expressions may mean something else by now."""

        def fixed(label: int | str, value: Any) -> ast.expr:
            self.add(f"{name}_default_{label}", value, function.__globals__)
            return ast.Name(f"{name}_default_{label}", ast.Load())

        named = function.__kwdefaults__ or {}
        parameters.defaults = [fixed(*one) for one in enumerate(function.__defaults__ or ())]
        parameters.kw_defaults = [
            fixed(one.arg, named[one.arg]) if one.arg in named else None
            for one in parameters.kwonlyargs
        ]

    @staticmethod
    def expression(name: str, value: Any) -> str:
        if type(value).__name__ == "constexpr":
            return f"__import__('triton.language').language.constexpr({value.value!r})"
        try:
            if type(ast.literal_eval(repr(value))) is type(value):
                return repr(value)
        except (ValueError, SyntaxError):
            pass
        try:
            pickled = pickle.dumps(value)
            if b"__main__" in pickled:
                raise TypeError("it needs a class of this script")
            return f"__import__('pickle').loads({pickled!r})"
        except Exception as error:
            raise ValueError(
                f"histofw cannot hand {name} to another process ({error}); make it in a .py "
                "file, and pass that"
            ) from None

    def text(self) -> str:
        return "\n\n".join(self.statements) + "\n"


def source_of(**definitions: Any) -> str:
    """A module in which each of these has the name of its keyword."""
    module = Module()
    for name, value in definitions.items():
        module.add(name, value)
    return module.text()
