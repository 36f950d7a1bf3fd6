import pytest
from papermill.translators import PythonTranslator

from replication.locations import full_parameters
from replication.papers import (
    conformal_elm,
    csd_elm,
    fcm_elm,
    head_to_head,
    rotation_elm,
    your_data,
)
from replication.study import Study

PAPERS = [csd_elm, fcm_elm, rotation_elm, conformal_elm, head_to_head, your_data]
COMMON = {"seed": 0, "n_jobs": 1, "file_options": {}}
COMMON |= dict.fromkeys(["scheduler", "target", "from_results"])


def namespace(kind, **given):
    """As papermill leaves a notebook's variables."""
    cell = PythonTranslator.codify(given)
    exec(cell, variables := COMMON | full_parameters(kind.notebook) | {"In": ["", cell]})
    return variables


def checked(name, value):
    """By the first notebook that has this parameter."""
    kinds = (paper.Parameters for paper in PAPERS)
    kind = next((kind for kind in kinds if name in kind.model_fields), csd_elm.Parameters)
    return kind.of(namespace(kind, **{name: value})).model_dump(exclude_defaults=True)[name]


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("datasets", "glass5", ["glass5"]),
        ("datasets", "glass5,yeast4", ["glass5", "yeast4"]),
        ("datasets", "['glass5', 'Yeast4', keel/glass5]", ["glass5", "yeast4"]),
        ("datasets", ("glass5",), ["glass5"]),
        ("datasets", ("glass5", "pima"), ["glass5", "pima"]),
        ("datasets", "Skin-Segmentation,HAPT", ["skin", "hapt"]),
        ("n_hidden", 50, [50]),
        ("n_hidden", "20, 1e2", [20, 100]),
        ("n_hidden", (20, 50), [20, 50]),
        ("whole_bundle", "false", False),
        ("whole_bundle", "Yes", True),
        ("C", "1e-3", 0.001),
        ("significance", "2e-2", 0.02),
        ("gain_metric", "AUC", "auc"),
        ("max_rows", "none", None),
        ("max_rows", "2e3", 2000),
        ("scheduler", "None", None),
        ("target", 2024, "2024"),
        (
            "file_options",
            "{ignore: [No, 010, 1.10], header: 2}",
            {"ignore": ["No", "010", "1.10"], "header": 2},
        ),
        ("file_options", {"ignore": ("a", "b, c")}, {"ignore": ["a", "b, c"]}),
        (
            "file_options",
            {"groups": "Weight (kg)", "header": 0},
            {"groups": ["Weight (kg)"], "header": 0},
        ),
        ("output_dir", "2024_01", "2024_01"),
        ("groups", None, []),
        ("costs", "{No: 5}", {"No": 5}),
        ("saved_method", "welm", "WELM"),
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
        ("datasets", "", "at least 1 item"),
        ("file_options", "{sep: x}", "some of encoding, "),
        ("file_options", "{", "Parameter file_options"),
        ("file_options", {"ignore": [False]}, "ignore: it was read as False.* put it in quotes"),
        ("output_dir", 2024_01, "output_dir: it was read as 202401.* -r in place of -p"),
        ("target", 1.10, "target: it was read as 1.1"),
        ("n_hidden", range(10, 40, 10), "give a list"),
        ("datasets", {"glass5"}, "give a list"),
        ("n_hidden", "2.5", "n_hidden: .* integer"),
        ("n_hidden", 0, "greater than or equal to 1; got 0"),
        ("seed", True, "seed: .*True"),
        ("n_jobs", 0, "number of workers"),
        ("scheduler", "head", "such as tcp://host:8786"),
        ("C", "nan", "finite"),
        ("C", -1, "greater than 0"),
        ("significance", 5, "less than 1"),
        ("gain_metric", "recall", "'gmean', 'f1' or 'auc'"),
        ("whole_bundle", "maybe", "boolean"),
        ("rare_dataset", "iris", "iris has 3 classes"),
        ("capped_members", 5, "at least 20"),
        ("method", "absent:Model", "No module named 'absent'"),
        ("method", "sklearn.linear_model:Ridge", "no classifier"),
    ],
)
def test_bad_values_stop_the_run(name, given, message):
    with pytest.raises(ValueError, match=message):
        checked(name, given)


def test_departures_from_the_full_protocol():
    def departures(**given):
        return csd_elm.Parameters.of(namespace(csd_elm.Parameters, **given)).departures()

    assert departures(output_dir="elsewhere", seed=7, ablation_clusters="10,5,3,1") == {}
    assert departures(folds=3) == {"folds": (3, 10)}


def test_results_belong_to_a_files_content_and_name_no_folder(tmp_path):
    def decisive(text):
        (path := tmp_path / "t.csv").write_text(text)
        return csd_elm.Parameters.of(namespace(csd_elm.Parameters, datasets=path)).decisive()

    assert decisive("a") == decisive("a") != decisive("b")
    assert tmp_path.name not in str(decisive("a"))


def test_a_column_name_that_became_a_number_gets_advice(tmp_path):
    (path := tmp_path / "t.csv").write_text("x,007\n1,a\n2,a\n3,b\n4,b\n")
    given = {"datasets": path, "target": 7, "output_dir": tmp_path / "out"}
    with pytest.raises(ValueError, match=r"'7'.* -r in place of -p"):
        Study(csd_elm.Parameters, namespace(csd_elm.Parameters, **given))


def test_resuming_is_refused_where_the_code_cannot_be_seen(tmp_path):
    given = namespace(csd_elm.Parameters, output_dir=tmp_path) | {"In": [""]}
    with pytest.raises(ValueError, match="IPython's history"):
        Study(csd_elm.Parameters, given)
