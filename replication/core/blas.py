"""Hold BLAS to one thread for a while, and leave its limit as it was.

The limit is usually the whole process's, and every user of threadpoolctl, such as k-means, puts
back the number that it found. If one found our 1, and finished after us, BLAS would keep one thread
for good. So threadpoolctl is made to show other threads the number from before our limit.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()  # held to read or change a limit together with `_before`
_before: dict[str, int] = {}  # the threads that each library had, by its path
_true_count: dict[type, Callable[[Any], int]] = {}  # for each kind of library
_here = threading.local()  # `held` is true within `one_thread`


@contextmanager
def one_thread() -> Iterator[int]:
    """Yields the threads that it took: 1 if another limit, ours or not, is already in force.

    Within the block, this thread's own calls to threadpoolctl change nothing.
    """
    libraries, nothing = _libraries()
    taken = {}
    with nothing.limit():  # at its end, threadpoolctl lets other threads set limits again
        try:
            with _lock:
                for library in libraries:
                    if (count := _true_count[type(library)](library)) > 1:
                        taken[library] = _before[library.filepath] = count
                        library.set_num_threads(1)
                        if _true_count[type(library)](library) > 1:  # another thread is in charge
                            del taken[library], _before[library.filepath]
            _here.held = True
            yield max(taken.values(), default=1)
        finally:
            _here.held = False
            with _lock:
                for library, count in taken.items():
                    library.set_num_threads(count)
                    _before.pop(library.filepath, None)


@cache  # finding them takes longer than a small fit
def _libraries() -> tuple[list[Any], ThreadpoolController]:
    """The BLAS libraries, and a controller of none."""
    controller = ThreadpoolController().select(user_api="blas")
    with _lock:
        for kind in {type(library) for library in controller.lib_controllers} - set(_true_count):
            _hide_our_limit(kind)
    return controller.lib_controllers, controller.select(user_api=[])


def _hide_our_limit(kind: Any) -> None:
    get, set_ = kind.get_num_threads, kind.set_num_threads

    def get_num_threads(library: Any) -> int:
        if getattr(_here, "held", False):
            return get(library)
        with _lock:
            return _before.get(library.filepath) or get(library)

    def set_num_threads(library: Any, count: int) -> None:
        if not getattr(_here, "held", False):
            set_(library, count)

    _true_count[kind] = get
    kind.get_num_threads, kind.set_num_threads = get_num_threads, set_num_threads


def _after_fork() -> None:
    """The threads that held the lock or a limit are not in the child."""
    global _lock
    _lock = threading.Lock()
    _before.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
