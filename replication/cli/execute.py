"""Run one notebook through papermill, into a folder that then holds that run alone."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import Engine, papermill_engines
from tqdm import tqdm
from traitlets.config import Config

from replication.locations import NOTEBOOKS
from replication.report.folder import RunFolder

BAR = "{l_bar}{bar}| {elapsed}{postfix}"


def run_folder(path: Path, name: str, inputs: Iterable[str] = (), *extras: str) -> RunFolder:
    return RunFolder(path, name, inputs, [f"{name}.ipynb", *extras])


@contextmanager
def executed(
    name: str, folder: RunFolder, parameters: dict[str, Any]
) -> Iterator[nbformat.NotebookNode]:
    """The executed notebook. The run's files are in the folder's draft until the block ends."""
    try:
        with folder.lent() as draft, tqdm(desc=name, bar_format=BAR, miniters=0) as bar:
            notebook = _execute(name, draft, parameters | {"output_dir": str(folder.path)}, bar)
        # papermill notes its paths, which would tell where the package is installed.
        paths = dict.fromkeys(["input_path", "output_path"], str(folder.path / f"{name}.ipynb"))
        notebook.metadata.papermill.update(paths)
        nbformat.write(notebook, draft / f"{name}.ipynb")
        yield notebook
        folder.finish()
    finally:
        folder.release()


def _execute(
    name: str, draft: Path, parameters: dict[str, Any], bar: tqdm
) -> nbformat.NotebookNode:
    copy = draft / f"{name}.ipynb"
    # After Ctrl-C, asyncio would list its unfinished tasks.
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    papermill_engines.register("with bar", _EngineWithBar)
    try:
        return papermill.execute_notebook(
            nbformat.read(NOTEBOOKS / copy.name, 4),
            re.sub("[{}]", r"\g<0>\g<0>", str(copy)),  # papermill fills in a path's braces
            parameters,
            engine_name="with bar",
            progress_bar=False,
            bar=bar,
        )
    except papermill.PapermillExecutionError as error:
        message = f"{name} failed: {error.evalue}\nThe traceback is in {copy}."
        raise ChildProcessError(message) from error
    except DeadKernelError:
        raise ChildProcessError(f"{name} was stopped, or ran out of memory.") from None


class _EngineWithBar(Engine):
    """papermill's own bar counts cells. This one also follows the work inside a cell."""

    @classmethod
    def execute_managed_notebook(cls, nb_man: Any, kernel_name: str, bar: tqdm, **_: Any) -> Any:
        class Client(PapermillNotebookClient):
            def process_message(self, message: Any, cell: Any, place: int) -> Any:
                done, total = message["content"].get("metadata", {}).get("progress", (0, 0))
                bar.set_postfix_str(f"{done:,} of {total:,}" if total else "", refresh=False)
                bar.update(max(place + done / max(total, done + 1) - bar.n, 0))
                return super().process_message(message, cell, place)

        bar.total = len(nb_man.nb.cells)
        config = Config(KernelManager={"transport_encryption": "auto"})  # or the kernel warns
        notebook = Client(nb_man, kernel_name=kernel_name, config=config).execute()
        bar.update(bar.total - bar.n)
        return notebook
