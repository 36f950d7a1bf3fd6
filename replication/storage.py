"""Saved estimators: the stamp that names their format, and the way to older formats."""

import platform
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.metadata import PackageNotFoundError, version
from typing import Any, cast

FORMAT = 2  # raise it, and add to migration.py, when a released estimator's attributes change
LIBRARIES = ["elm-replication", "imbalanced-learn", "numpy", "pandas", "scikit-learn", "scipy"]


class Stamped:
    """Goes before `BaseEstimator`. A loaded estimator has its file's stamp in `saved_with`."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"saved_with": {"format": FORMAT, **_versions()}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"saved_with": {"format": 1}} | state)
        stamp = vars(self)["saved_with"]
        if stamp["format"] > FORMAT:
            raise ValueError(
                f"This model was saved in format {stamp['format']}, by elm-replication "
                f"{stamp.get('elm-replication')}. This release reads up to format {FORMAT}: "
                "install a newer one."
            )
        if stamp["format"] < FORMAT:
            from replication.migration import upgrade  # which imports the estimators

            upgrade(self)


class OldModules:
    """The last importer to be asked. It makes the modules that only an old pickle names."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != "replication":
            return None
        from replication.migration import OLD_MODULES

        if module not in OLD_MODULES:
            return None
        return ModuleSpec(name, cast(Any, self), loader_state=OLD_MODULES[module], is_package=True)

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's own kind of module will do."""

    def exec_module(self, module: Any) -> None:
        vars(module).update(module.__spec__.loader_state)


@cache
def _versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):  # as when the package is run from its folder
            found[name] = version(name)
    return found
