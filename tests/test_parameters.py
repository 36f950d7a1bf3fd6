import pytest

from replication import parameters as check
from replication.locations import full_parameters

KINDS = {"n_hidden": check.list_of(check.whole(1)), "C": check.positive, "flag": check.flag}
KINDS |= {"metric": check.one_of("f1", "auc"), "significance": check.fraction}
KINDS |= {"rows": check.optional(check.whole(1))}
DEFAULTS = {"rows": None, "datasets": ["pima"], "seed": 0, "n_jobs": 1, "output_dir": "out"}
DEFAULTS |= {"n_hidden": [20], "C": 1.0, "flag": True, "metric": "f1", "significance": 0.05}
DEFAULTS |= {"scheduler": None, "resume": False, "target": None, "file_options": {}}


def checked(name, value):
    namespace = DEFAULTS | {name: value, "In": ["", f"# Parameters\n{name} = {value!r}"]}
    check.check_parameters(namespace, **KINDS)
    return namespace[name]


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("datasets", "glass5", ["glass5"]),
        ("datasets", "glass5,yeast4", ["glass5", "yeast4"]),
        ("datasets", "['glass5', 'Yeast4', keel/glass5]", ["glass5", "yeast4"]),
        ("datasets", ["glass5"], ["glass5"]),
        ("n_hidden", 50, [50]),
        ("n_hidden", "20, 1e2", [20, 100]),
        ("flag", "false", False),
        ("flag", "Yes", True),
        ("C", "1e-3", 0.001),
        ("significance", "1e-2", 0.01),
        ("metric", "AUC", "auc"),
        ("rows", "none", None),
        ("rows", "2e3", 2000),
        ("datasets", "Skin-Segmentation,HAPT", ["skin", "hapt"]),
        ("scheduler", "None", None),
        ("scheduler", " tcp://head:8786", "tcp://head:8786"),
        ("target", 2024, "2024"),
        ("file_options", "{ignore: [a, b]}", {"ignore": ["a", "b"]}),
        ("output_dir", 2024, "2024"),
    ],
)
def test_values_mean_what_they_say(name, given, meant):
    assert checked(name, given) == meant


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("n_hiden", 50, "Unknown parameter n_hiden. Did you mean n_hidden?"),
        ("datasets", "glas5", "datasets: No data set.*glass5"),
        ("datasets", "absent.csv", "datasets: There is no file"),
        ("file_options", "{sep: x}", "some of encoding, "),
        ("file_options", "{", "Parameter file_options"),
        ("datasets", "", "at least one value"),
        ("n_hidden", "2.5", "not a whole number"),
        ("n_hidden", 0, "at least 1"),
        ("seed", True, "not a number"),
        ("n_jobs", 0, "number of workers"),
        ("scheduler", "head", "such as tcp://host:8786"),
        ("C", "nan", "not finite"),
        ("C", -1, "above 0"),
        ("significance", 5, "between 0 and 1"),
        ("metric", "recall", "none of f1, auc"),
        ("flag", "maybe", "neither true nor false"),
    ],
)
def test_bad_values_stop_the_run(name, given, message):
    with pytest.raises(ValueError, match=message):
        checked(name, given)


def test_a_two_class_notebook_refuses_three():
    with pytest.raises(ValueError, match="iris has 3 classes"):
        check.two_class_dataset("iris")


def test_departures_from_the_full_protocol():
    full = full_parameters("01_csd_elm")
    assert check.departures("01_csd_elm", full | {"output_dir": "elsewhere", "seed": 7}) == []
    assert check.departures("01_csd_elm", full | {"folds": 3}) == [
        "`folds` is 3, where the full run has 10"
    ]
