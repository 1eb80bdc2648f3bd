"""Makes this process a judge, a worker, or the spawner that forks those."""

import contextlib
import ctypes
import fcntl
import gc
import importlib
import json
import os
import signal
import socket
import struct
import sys
from pathlib import Path
from typing import Any, NoReturn

from . import faults
from .judge import Judge
from .worker import Worker

# The descriptors that histofw gives a process, as in keeper.hpp and protocol.hpp.
LIFELINE = 3
SOCKET = 4
PR_SET_DUMPABLE = 4

Answer = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
Run = ctypes.CFUNCTYPE(ctypes.c_int)


def main(text: str) -> NoReturn:
    request = json.loads(text)
    if request["role"] == "folders":
        print(*{sys.prefix, sys.base_prefix, sys.exec_prefix, *sys.path}, sep="\n")
        sys.exit()
    # A pool of compilers would have to be frozen and woken with each timed run.
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    engine = load_engine()
    if request["role"] == "spawner":
        request = wait_to_be_forked(engine)
    preload(request["packages"])
    serve(engine, request)


def load_engine() -> ctypes.CDLL:
    # A conda environment's packages need its own, newer C++ library.
    ctypes.CDLL("libstdc++.so.6")
    return ctypes.CDLL(str(Path(sys.argv[0]).parent.parent / "libhistofw_python.so"))


def preload(packages: list[str]) -> None:
    # CuPy starts CUDA, which a fork could not use.
    for name in sorted(set(packages) - {"cupy"}):
        # The user's own import fails again, at the user's own line.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    # Or a collection would go through all those modules during a timed run.
    gc.freeze()


def wait_to_be_forked(engine: ctypes.CDLL) -> Any:
    """Returns only in a new process, with its request."""
    libc = ctypes.CDLL(None)
    # So that no solution can change what later judges are made from.
    libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Slurm ends a job by sending this to all its processes.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with socket.socket(fileno=SOCKET) as link:
        while True:
            header, descriptors, _, _ = socket.recv_fds(link, 16, 16, socket.MSG_WAITALL)
            if not header:
                os._exit(0)
            request = json.loads(link.recv(struct.unpack("QQ", header)[1], socket.MSG_WAITALL))
            preload(request["packages"])
            if descriptors and os.fork() == 0:
                break
            for descriptor in descriptors:
                os.close(descriptor)

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    libc.prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
    renumber(descriptors)
    os.write(LIFELINE, struct.pack("i", os.getpid()))
    engine.histofw_continue_below_keeper()
    return request


def renumber(descriptors: list[int]) -> None:
    """Makes them the descriptors from 1 on."""
    copies = [fcntl.fcntl(one, fcntl.F_DUPFD, 100) for one in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for number, copy in enumerate(copies, 1):
        os.dup2(copy, number)
        os.close(copy)


def serve(engine: ctypes.CDLL, request: Any) -> NoReturn:
    adapter = Judge() if request["role"] == "judge" else Worker()
    replies: list[Any] = []

    def answer(text: bytes) -> int:
        asked = json.loads(text)
        try:
            reply = {"value": getattr(adapter, asked["method"])(**asked["arguments"])}
        except BaseException as error:
            fault = faults.explain(error)
            reply = {"status": fault.status, "message": fault.message}
        # The engine reads it after this call has returned.
        replies[:] = [
            ctypes.create_string_buffer(
                json.dumps(reply, ensure_ascii=False).encode(errors="replace")
            )
        ]
        return ctypes.addressof(replies[0])

    if isinstance(adapter, Judge):
        os._exit(engine.histofw_judge(Answer(answer)))
    os._exit(engine.histofw_work(Answer(answer), Run(adapter.run), request["device"]))
