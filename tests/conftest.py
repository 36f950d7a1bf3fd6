import pytest
from hypothesis import settings
from sklearn.datasets import make_classification

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def data():
    """200 rows, of which a tenth are rare."""
    return make_classification(200, 6, weights=[0.9], flip_y=0, random_state=0)
