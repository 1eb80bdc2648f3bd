"""What histofw has Python run. The one argument is a request in JSON."""

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("it is older than 3.10")

from histofw_adapter.processes import main

main(sys.argv.pop())
