#!python
"""The wheel's `histofw`. It runs Python files in the Python that the wheel was installed into."""

import importlib.util
import os
import signal
import sys

package = importlib.util.find_spec("histofw")
assert package
command = os.path.join(os.path.dirname(package.origin or ""), "command/bin/histofw")
os.environ.setdefault("HISTOFW_PYTHON", sys.executable)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(command, ["histofw", *sys.argv[1:]])
