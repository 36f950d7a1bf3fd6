"""The command `replicate`, and its subcommands `fit` and `predict`."""

import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from replication.cli.options import with_flags


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe's encoding may lack a class's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    command = arguments.pop(0) if arguments[:1] in (["fit"], ["predict"]) else "papers"
    try:  # `predict` needs no notebook library, and starts sooner without
        import_module(f"{__name__}.{command}").main(arguments)
    except (ValueError, OSError) as error:
        sys.exit(str(error) if command == "papers" else with_flags(str(error)))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
