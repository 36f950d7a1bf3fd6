from hashlib import sha256

import numpy as np
import pytest

from replication import catalog, load_dataset, make_encoder
from replication.datasets.catalog import BUNDLE

SETS = catalog()


@pytest.mark.parametrize("name", SETS.index)
def test_each_set_matches_the_catalog_and_encodes(name):
    entry, (X, y) = SETS.loc[name], load_dataset(name)
    assert sha256((BUNDLE / f"{entry['key']}.csv.gz").read_bytes()).hexdigest() == entry["sha256"]
    assert X.shape == (entry["rows"], entry["features"])
    assert (X.dtypes == "category").sum() == entry["nominal_features"]
    assert X.isna().sum().sum() == entry["missing_cells"]
    assert (y.nunique(), y.value_counts().min()) == (entry["classes"], entry["smallest_class"])
    assert np.isfinite(make_encoder().fit_transform(X[:500])).all()


def test_one_name_means_one_set():
    assert SETS.index.is_unique
    assert len(SETS) == len(list(BUNDLE.glob("*/*.csv.gz")))
    assert set(load_dataset("haberman")[1]) == {"survived", "died"}
    assert set(load_dataset("keel/haberman")[1]) == {"positive", "negative"}
    assert load_dataset(" UCI/Haberman")[1].equals(load_dataset("haberman")[1])


def test_source_families():
    sizes = SETS.query("collection == 'keel'")["family"].value_counts()
    assert (len(sizes), sizes[["yeast", "glass", "abalone"]].sum()) == (16, 33)


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(ValueError, match=r"nearest names: [^\n]*glass5[^\n]*\nAll names: .*pima"):
        load_dataset("glas5")


def test_another_target():
    X, y = load_dataset("abalone19", target="Sex")
    assert (y.nunique(), "class" in X, "Sex" in X) == (3, True, False)
    with pytest.raises(ValueError, match="no column 'age'; it has Sex"):
        load_dataset("abalone19", target="age")
