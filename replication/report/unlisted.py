"""Know a run's files by their content, in a folder that has no list of them.

Release 1.0 wrote such folders, and so does git when it checks out the committed runs.
"""

import re
from pathlib import Path

from replication.locations import output_names

SIGNS = {
    "results.csv": rb"^experiment,dataset,split,n_train,n_test",
    "claims.csv": rb"^claim,reading,comparison,",
    "*_by_s*.csv": rb"^(dataset|index)\b.* \| ",
    "held_out.csv": rb"^line,split,class,label,",
    "summary.txt": rb"^Model: .*\nTested on ",
    "run.json": rb'"source_digest": ',
    "*.ipynb": rb'"injected-parameters"',
    "*.tex": rb"^(\{\\footnotesize\\begin\{longtable\}|% A table from elm-replication)",
}
WEAK_SIGNS = {"pipeline.joblib": rb"MatchColumns", "details.csv": rb"^experiment,"}

NUMBERS_KEYS = [{b"dataset", b"method"}, {b"claim", b"reading", b"comparison"}]


def unlisted_output(folder: Path, notebook: str) -> list[Path]:
    names = {*output_names(notebook), f"{notebook}.ipynb"}
    paths = {path for name in names if (path := folder / name).is_file() and not path.is_symlink()}
    signed = {
        path
        for path in paths
        for pattern, sign in SIGNS.items()
        if path.match(pattern) and re.search(sign, _start(path))
    }

    def goes_with_them(path: Path) -> bool:
        if path.suffix in (".png", ".pdf"):  # ours come in pairs, and the PDF has no date
            png, pdf = path.with_suffix(".png"), path.with_suffix(".pdf")
            return {png, pdf} <= paths and b"/CreationDate" not in pdf.read_bytes()
        if sign := WEAK_SIGNS.get(path.name):
            return bool(re.search(sign, _start(path)))
        if (latex := path.with_suffix(".tex")) not in signed:
            return False
        # A table's CSV has the columns of its LaTeX, or else the numbers behind it.
        header = _words(_start(path).partition(b"\n")[0])
        is_shown = bool(header) and header <= _words(_start(latex))
        return path.suffix == ".md" or is_shown or any(keys <= header for keys in NUMBERS_KEYS)

    return [path for path in paths if path in signed or (signed and goes_with_them(path))]


def _words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"[^\W_]+", text))


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(-1 if path.suffix == ".ipynb" else 2**16)  # a figure precedes its sign
