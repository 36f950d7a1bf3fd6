import pandas as pd
import pytest
from hypothesis import settings
from sklearn.datasets import make_classification

from replication.datasets.catalog import read_dataset

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one worker: those of a file, or of a notebook."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


@pytest.fixture
def data():
    """200 rows, of which a tenth are rare."""
    return make_classification(200, 6, weights=[0.9], flip_y=0, random_state=0)


@pytest.fixture
def read(tmp_path):
    """Saves text, bytes or a table as a file, and reads that."""

    def read(content, name="t.csv", **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(tmp_path / name, **options)

    return read
