"""Install the project in a new environment outside the checkout, and use it there offline."""

import argparse
import csv
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from full_runs import FULL, ROOT

PAPER = "02_fcm_elm"

# Every Python process of the environment loads this. A notebook's kernel needs the loopback.
OFFLINE = """
import sys

def refuse(event, arguments):
    address = {"socket.connect": arguments[1:], "socket.getaddrinfo": [arguments]}.get(event)
    if address and isinstance(address[0], tuple):
        if address[0][0] not in (None, "localhost", "127.0.0.1", "::1"):
            raise RuntimeError(f"The run tried to reach {address[0][0]}.")

sys.addaudithook(refuse)
"""
BENCHMARK = """
from replication import ELMClassifier, benchmark, load_dataset
assert "stored" in set(benchmark({"mine": ELMClassifier()}, "glass5").results["experiment"])
X, y = load_dataset("iris")
X.assign(species=y).to_csv("iris.csv", index=False)
"""


def check(source: str, python: str, pinned: bool, folder: Path) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, check=True)

    if source == "wheel":
        (package,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    else:
        package = f"git+{ROOT.as_uri()}"
    programs = folder / "env" / "bin"
    run(python, "-m", "venv", programs.parent)
    pins = ["--constraint", str(ROOT / "requirements.txt")] if pinned else []
    run(programs / "pip", "install", "--quiet", *pins, package)
    (libraries,) = programs.parent.glob("lib/python*/site-packages")
    (libraries / "offline.py").write_text(OFFLINE, encoding="utf-8")
    (libraries / "offline.pth").write_text("import offline\n", encoding="utf-8")
    run(programs / "replicate", PAPER)
    if _claims(folder / "figures" / "quick") != _claims(FULL):
        sys.exit("The installed package judged other claims than the committed run.")
    run(programs / "python", "-c", BENCHMARK)
    run(programs / "replicate", "fit", "iris.csv", "--target", "species", "--out", "model")
    run(programs / "replicate", "predict", "model", "iris.csv", "--out", "labels.csv")
    if _share_right(folder / "labels.csv") < 0.9:
        sys.exit("The installed package fitted a model that does not know its training rows.")
    print(f"\nInstalled from {source}, it runs {PAPER}, benchmark, fit and predict offline.")


def _share_right(labels: Path) -> float:
    with labels.open(encoding="utf-8-sig") as file:
        return fmean(row["label"] == row["species"] for row in csv.DictReader(file))


def _claims(runs: Path) -> set[str]:
    with (runs / PAPER / "claims.csv").open(encoding="utf-8") as file:
        return {row["id"] for row in csv.DictReader(file)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["wheel", "git"], help="git installs the last commit")
    parser.add_argument("--python", default=sys.executable, help="the environment's interpreter")
    parser.add_argument("--newest", action="store_true", help="not the pinned libraries")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        check(options.source, options.python, not options.newest, Path(temporary))
