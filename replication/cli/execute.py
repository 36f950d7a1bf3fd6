"""Run one notebook through papermill, into a folder that then holds that run alone."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from traitlets.config import Config

from replication.locations import NOTEBOOKS
from replication.study.folder import RunFolder
from replication.study.record import describe_setting
from replication.study.runner import RESUMED


def run_folder(path: Path, name: str, inputs: Iterable[str] = (), *extras: str) -> RunFolder:
    return RunFolder(path, name, inputs, [f"{name}.ipynb", "run.json", *extras])


@contextmanager
def executed(
    name: str, folder: RunFolder, parameters: dict[str, Any], protocol: str
) -> Iterator[nbformat.NotebookNode]:
    """The executed notebook. The run's files are in the folder's draft until the block ends."""
    setting, start = describe_setting(), perf_counter()
    try:
        with folder.lent() as draft:
            notebook = _execute(name, draft, parameters | {"output_dir": str(folder.path)})
        # papermill notes its paths, which would tell where the package is installed.
        paths = dict.fromkeys(["input_path", "output_path"], str(folder.path / f"{name}.ipynb"))
        notebook.metadata.papermill.update(paths)
        nbformat.write(notebook, draft / f"{name}.ipynb")
        run = {
            "protocol": protocol,
            "seconds": round(perf_counter() - start),
            "resumed_splits": _resumed_splits(notebook),
            "on_cluster": "scheduler" in parameters,
        }
        (draft / "run.json").write_text(json.dumps(run | setting, indent=2) + "\n", "utf-8")
        yield notebook
        folder.finish()
    finally:
        folder.release()


def _execute(name: str, draft: Path, parameters: dict[str, Any]) -> nbformat.NotebookNode:
    copy = draft / f"{name}.ipynb"
    # After Ctrl-C, asyncio would list its unfinished tasks.
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    try:
        return papermill.execute_notebook(
            nbformat.read(NOTEBOOKS / copy.name, 4),
            re.sub("[{}]", r"\g<0>\g<0>", str(copy)),  # papermill fills in a path's braces
            parameters,
            progress_bar={"desc": name, "unit": "cell"},
            config=Config(KernelManager={"transport_encryption": "auto"}),  # or the kernel warns
        )
    except papermill.PapermillExecutionError as error:
        message = f"{name} failed: {error.evalue}\nThe traceback is in {copy}."
        raise ChildProcessError(message) from error
    except DeadKernelError:
        raise ChildProcessError(f"{name} was stopped, or ran out of memory.") from None


def _resumed_splits(notebook: Any) -> int:
    """Those that an earlier call saved, and whose time is therefore not in this call's."""
    printed = "".join(out.get("text", "") for c in notebook.cells for out in c.get("outputs", []))
    return sum(map(int, re.findall(rf"(\d+) of \d+ {RESUMED}", printed)))
