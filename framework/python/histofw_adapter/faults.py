"""From an exception to a status, and a message that shows the user's own line."""

import linecache
import sys
import traceback
from pathlib import Path
from types import TracebackType

# Of the problems and solutions that this process has loaded.
users_folders: set[Path] = set()

NO_GPU = "There is no GPU here. histofw places the inputs, so make new tensors on their device."
# For errors that do not name their cause: what the message has in it, and what to do.
ADVICE = [
    (["Torch not compiled with CUDA"], NO_GPU),
    (["Found no NVIDIA driver"], NO_GPU),
    (["0 active drivers"], "Without a GPU, Triton cannot autotune. Pass the constants yourself."),
    (["'NoneType'", "libdevice."], "Triton's interpreter has no libdevice. Try tl.math."),
    (["'grid_idx'"], "Start a kernel with its grid, as in kernel[(blocks,)](x, out)."),
]


class Fault(Exception):
    """Ends a case with this status: error, wrong or skipped."""

    def __init__(self, message: str, status: str = "error") -> None:
        super().__init__(message)
        self.message = message
        self.status = status


def explain(error: BaseException) -> Fault:
    # Triton's interpreter wraps an error once for each function that it leaves.
    lines = users_lines(error.__traceback__)
    while type(error).__name__ == "InterpreterError" and error.__cause__:
        error = error.__cause__
        lines = users_lines(error.__traceback__) or lines
    if isinstance(error, Fault):
        return error
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        text = (
            f"the Python {sys.executable} has no package '{error.name}'; install it there, or "
            "name another Python in HISTOFW_PYTHON"
        )
    elif isinstance(error, SyntaxError) and error.filename:
        place = describe_line(error.filename, error.lineno or 0)
        return Fault(f"{type(error).__name__}: {error.msg}\n  {place}")
    else:
        text = f"{type(error).__name__}: {shortened(str(error))}".removesuffix(": ")
    first, _, rest = text.partition("\n")
    message = "\n".join(filter(None, [first, *lines, rest]))
    for signs, advice in ADVICE:
        if all(sign in message for sign in signs):
            return Fault(f"{message}\n{advice}")
    return Fault(message)


def shortened(text: str) -> str:
    """A compiler's log can be long, and its first error says most."""
    lines = text.strip().splitlines()
    errors = [at for at, line in enumerate(lines) if at > 0 and "error" in line.lower()]
    if len(lines) > 30:
        start = errors[0] if errors else len(lines) - 20
        lines = [lines[0], *lines[start : start + 20]]
    return "\n".join(line[:400] for line in lines)


def users_lines(trace: TracebackType | None) -> list[str]:
    """The innermost first."""
    places = [
        "  " + describe_line(frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(trace)
        if Path(frame.f_code.co_filename).parent in users_folders
    ]
    return list(dict.fromkeys(reversed(places)))[:4]


def describe_line(file: str, line: int) -> str:
    return f"{Path(file).name}:{line}: {linecache.getline(file, line).strip()[:200]}"
