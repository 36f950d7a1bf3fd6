"""What a run was made with: the code, the libraries and the machine."""

import platform
import re
import subprocess
from datetime import date
from pathlib import Path
from typing import Any

import joblib
import psutil
from threadpoolctl import threadpool_info

from replication.locations import DATA, NOTEBOOKS, PACKAGE
from replication.study.fingerprint import code_digest, installed_versions


def describe_setting() -> dict[str, Any]:
    """This code, machine and environment. It holds no path, user or host name."""
    blas = [library for library in threadpool_info() if library["user_api"] == "blas"]
    return {
        "date": date.today().isoformat(),
        "commit": _commit(),
        "source_digest": code_digest(),
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": joblib.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "blas": sorted({f"{b['internal_api']} {b.get('architecture', '')}".strip() for b in blas}),
        "versions": dict(installed_versions()),
    }


def _commit() -> str | None:
    """Of a checkout, with "-modified" if the code, the data or a notebook differs from it."""

    def git(*words: str | Path) -> str:
        command = ["git", "-C", PACKAGE.parent, *words]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()

    if not (PACKAGE.parent / ".git").exists():  # an install may lie inside someone else's checkout
        return None
    try:
        changes = git("status", "--porcelain", "--", PACKAGE, DATA, NOTEBOOKS)
        return git("rev-parse", "HEAD") + ("-modified" if changes else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def _processor() -> str:
    info = Path("/proc/cpuinfo")  # on Linux, `platform` gives no model
    model = info.exists() and re.search(r"model name\s*: (.*)", info.read_text(encoding="utf-8"))
    return model[1] if model else platform.processor()
