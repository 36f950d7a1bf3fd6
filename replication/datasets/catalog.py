"""The data sets, by name or by path."""

import warnings
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from replication.datasets.downloads import DOWNLOADS
from replication.datasets.reader import Dataset, read_file
from replication.locations import DATA

BUNDLE = DATA / "bundle"


def catalog() -> pd.DataFrame:
    """List the data sets that come with the package.

    Returns
    -------
    DataFrame
        A row for each data set, indexed by the name that `load_dataset` takes. Beside the numbers
        of rows, features and classes, it has these columns:

        - `collection`: "keel", "uci" or "wide". `key` joins it to the name, as in "uci/iris".
        - `family`: the source from which the data set was made, such as "yeast".
        - `kind`: "benchmark" or "survey", in the wide collection. This column is model-labelled.
        - `imbalance_ratio`: the size of the largest class divided by that of the smallest.
        - `duplicate_rows`: the number of rows that repeat an earlier row.
        - `nominal_columns`: the columns whose categories are written in digits.
        - `credit`: the people to credit for the data.
        - `obtained_from`, `licence`: the software package that our copy came from, and its terms.
        - `note`: how our copy differs from the original.
        - `sha256`: the hash of the gzipped file.
    """
    sets = pd.read_csv(BUNDLE / "catalog.csv", keep_default_na=False)
    keel = sets["collection"] == "keel"
    sets["key"] = sets["collection"] + "/" + sets["name"]
    # A name that both collections use means the UCI original.
    shadowed = keel & sets["name"].duplicated(keep=False)
    sets["name"] = sets["name"].mask(shadowed, sets["key"])
    return sets.set_index("name")


def find_dataset(name: str) -> pd.Series:
    """The entry for a name such as "iris", or a key such as "uci/iris", in any case."""
    downloads = pd.DataFrame(map(vars, DOWNLOADS.values()), index=list(DOWNLOADS))
    sets, wanted = pd.concat([catalog(), downloads[["key", "classes"]]]), name.strip().lower()
    found = sets[(sets.index == wanted) | (sets["key"] == wanted)]
    if found.empty:
        nearest = get_close_matches(wanted, sets.index, n=3, cutoff=0.5)
        hint = f" The nearest names: {', '.join(nearest)}." if nearest else ""
        raise ValueError(
            f"No data set is named {name!r}.{hint}\nAll names: {', '.join(sets.index)}."
        )
    return found.iloc[0]


def members(name: str) -> list[str]:
    """The sets of a collection, such as "keel" or "wide", or else the one set of that name."""
    sets = catalog()
    found = sets.index[sets["collection"] == name.strip().lower()].tolist()
    return found or [str(find_dataset(name).name)]


def load_dataset(
    name_or_path: str | Path, target: str | None = None, **options: Any
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a named data set, or a file of yours, as features and labels.

    A warning lists all that was skipped, merged or left out of a file. If a file can be read in
    two ways, the message names the option that decides between them.

    Parameters
    ----------
    name_or_path : str or Path
        A name from `catalog`, or the path of a file. The names "skin", "kddcup99" and "hapt" are
        downloaded on first use. They go to the user's cache, or to the folder that the environment
        variable `REPLICATION_DATA` names.
    target : str, optional
        The column of classes. The default is the last column, or the one that a KEEL file's
        `@outputs` names.
    **options
        The options below, which say how to read a file. Column names match in any letter case.

    Other Parameters
    ----------------
    encoding : str
        UTF-8 is always recognised, and so is UTF-16 with a byte-order mark. The library chardet
        guesses Windows' encodings for Latin, Greek, Cyrillic, Chinese and Japanese text. Its guess
        is reported, and can be wrong for a file with few different words. Name any other encoding,
        such as "cp949" for Korean.
    sheet : str
        The sheet to read, in a workbook that has several tables.
    separator : str
        The character between the cells.
    header : int
        The number of the line that holds the column names, or 0 if there is none.
    footer : int
        The number of last rows that are not data. Blank rows and footnotes do not count.
    decimal : str
        The decimal mark, "." or ",", for a column with numbers such as 1.234 that fit both marks.
        By default the other columns decide. If they cannot, it is an error.
    numeric : str or list of str
        Columns to read as numbers. Any word in them becomes a missing cell.
    nominal : str or list of str
        Columns to read as categories, as they are written. Only an empty cell, `?` and `<null>`
        are then missing.
    ignore : str or list of str
        Columns to leave out.

    Returns
    -------
    X : DataFrame
        The features, not scaled. Nominal columns have the dtype `category`. Missing cells are NaN.
    y : Series
        The labels.

    Raises
    ------
    ValueError
        If the name is unknown, or the file breaks one of the rules below.
    DownloadError
        If a download is needed and fails.

    Notes
    -----
    **Formats.** The end of the file's name decides whether it is text or a workbook.

    - In `.csv`, `.tsv`, `.tab`, `.txt` and `.data`, the cells are separated by commas, semicolons,
      tabs, vertical bars or spaces.
    - `.arff` and `.dat` are ARFF, dense or sparse, or KEEL's form of it. Columns have their
      declared types. An undeclared value is an error, and so is a row with a weight.
    - Each of these may be compressed, with `.gz` added to its name.
    - From `.xlsx`, `.xlsm`, `.xls` and `.ods`, the one visible sheet that holds a table is read.
      Formulas give their saved values, and durations give seconds. In a block of merged cells,
      all but the first are missing.
    - A file may have 250 MB once unzipped, and 40 million cells. A larger one is refused before
      its cells are parsed. While a text file is read, a copy may be kept in a private temporary
      folder.

    **Rows.**

    - Blank rows, titles above the header, and a repeated header are skipped.
    - Footnotes are skipped. These are last lines that have at most half of the cells, or that
      have one cell and follow a blank row.
    - A last row that may be a total is an error, which asks for `footer`. Such a row holds the
      sums of the columns, or begins with a word such as "Total" or "Mean". A row that begins with
      "Max", "Min" or "Median" counts only if it holds those values.
    - Without a header, the columns are named "column 1" and so on. A first line of numbers is a
      header only if the numbers are in order, as wavelengths are.
    - A row without a label is left out, and counted. If `NA` is a class, name the target in
      `nominal`.
    - A row with too many or too few cells, or with a stray quote, is an error that gives its line.
    - Two columns with the same name are an error.

    **Columns.** These rules also apply to the text columns of new rows, and of a DataFrame that
    is given to `make_encoder`.

    - An empty cell, `?`, `NA`, `N/A`, `NaN`, `null`, `<null>` and Excel's errors are missing.
      Among numbers, `.` is missing too. In a text column that also has empty cells, `NA` is a
      value. `None` and `-` are values.
    - `1,234.5`, `1.234,5` and `1 234,5` are numbers. So is `12 kg`, if the column has only one
      unit or currency.
    - Numbers with a few words among them, with mixed units or with infinity are an error. The
      message gives the cell and its line.
    - A scale of up to 10 numbers and some words, such as `0`, `1`, `2`, `3+`, is nominal. In such
      a scale, a plain word that occurs only once is an error.
    - A column with one value and empty cells, as for ticks, is nominal. The empty cell is its
      other value.
    - Numbers among codes such as `PC 17599` are text.
    - `Yes`, `yes` and `yes.` become one value, in its most frequent spelling. Codes such as `AA`
      and `Aa` are an error, because their letter case can have a meaning.
    - Columns of dates and empty columns are left out. A date that is saved as a serial number is
      read as a number.

    **The target.**

    - A target with one class is an error.
    - So is a target with over 20 different whole numbers, or over 10 different fractions. If these
      numbers are classes, name the target in `nominal`.
    - Among whole numbers, `1` and `1.0` are one class. But `250.1` and `250.10` are two classes.
      In a feature they are the same number, unless the feature is named in `nominal`.

    **Identifiers.** A model would only memorise an identifier's values, so such a column is left
    out. A column with over 10 values and no fractions is an identifier in each of these cases:

    - It is text with a new value in most rows, as codes and free text are.
    - It counts the rows, in any order.
    - It is named like one: `id`, `PatientID`, `subject`, `record no.` or pandas' unnamed index.
      Only the name can tell random codes in digits from amounts such as salaries.
    - Each of its values has only one label, and it is text with 20 values or more.
    - Each of its values has only one label, and it holds consecutive numbers whose labels are in
      no order.

    To keep such a column, name it in `numeric` or `nominal`. Random numbers under another name
    are kept, and so are times with fractions. Name those in `ignore`.

    Examples
    --------
    >>> X, y = load_dataset("iris")
    >>> X.shape, y.nunique()
    ((150, 4), 3)
    """
    found = read_dataset(name_or_path, target, **options)
    if found.notes:
        warnings.warn(f"{Path(name_or_path).name}: {' '.join(found.notes)}", stacklevel=2)
    return found.X, found.y


def read_dataset(name_or_path: str | Path, target: str | None = None, **options: Any) -> Dataset:
    """`load_dataset`, with its notes in the result instead of a warning."""
    if is_file(name_or_path):
        return read_file(name_or_path, target, **options)
    entry = find_dataset(str(name_or_path))
    if options:
        raise ValueError(f"{', '.join(options)}: only for files, and {entry.name} is a named set.")
    download = DOWNLOADS.get(entry.name)
    table = download.read(download.fetch()) if download else _read_bundled(entry)
    if target is not None and target not in table:
        raise ValueError(f"{entry.name} has no column {target!r}; it has {', '.join(table)}.")
    y = table.pop(table.columns[-1] if target is None else target)
    return Dataset(
        table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category")), y
    )


def is_file(name_or_path: str | Path) -> bool:
    """Whether it is meant as a path, and if so that it exists. No set's name has a dot."""
    path = Path(name_or_path).expanduser()
    if path.suffix and not path.is_file():
        raise FileNotFoundError(f"There is no file {path.absolute()}.")
    return bool(path.suffix)


def _read_bundled(entry: pd.Series) -> pd.DataFrame:
    return pd.read_csv(
        BUNDLE / f"{entry['key']}.csv.gz",
        dtype=dict.fromkeys(entry["nominal_columns"].split(";"), str),
        keep_default_na=False,  # "None" and "NA" are values: only an empty cell is missing
        na_values=[""],
    )


def load_published(name: str) -> pd.DataFrame:
    """Read numbers that a paper prints, to compare them with ours.

    Parameters
    ----------
    name : str
        "04_rotation_elm" gives the results in the tables of Du (2018). "04_rotation_elm_sets"
        gives that paper's data sets, with our name for each.

    Returns
    -------
    DataFrame
    """
    return pd.read_csv(DATA / "published" / f"{name}.csv")
