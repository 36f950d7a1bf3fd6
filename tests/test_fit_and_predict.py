"""The two commands, from a file to labelled rows."""

import base64
import csv
import re

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from replication import cli
from replication.cli.options import with_flags
from test_your_data import visits

WHO, ILL = np.arange(1000) // 5, "<script>$ill_$"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    table = visits(WHO, signal=1.5).replace("ill", ILL).assign(who=[f"P{i}" for i in WHO], old=1)
    table.to_csv(folder / "visits.csv", sep=";", decimal=",", index=False)
    options = f"--target y --groups who --costs {ILL}=4 --ignore old --significance 0.1".split()
    cli.main(["fit", str(folder / "visits.csv"), *options, "--out", str(folder / "model")])
    return folder / "model"


def predict(model, file, out, *options):
    cli.main(["predict", str(model), str(file), "--out", str(out), *options])
    with out.open(encoding="utf-8", newline="") as written:
        return list(csv.reader(written))


def test_the_reported_score_is_that_on_new_patients(model, tmp_path):
    new = visits(np.arange(3000), signal=1.5, seed=1)
    new.to_csv(tmp_path / "new.csv", index=False)
    predict(model, tmp_path / "new.csv", tmp_path / "labels.csv")
    labels, summary = pd.read_csv(tmp_path / "labels.csv"), (model / "summary.txt").read_text()
    assert list(labels) == [*new, "label", f"proba({ILL})", "proba(well)", "set"]
    auc = 100 * roc_auc_score(new["y"] == "ill", labels[f"proba({ILL})"])
    assert float(re.search(r"ROC AUC ([\d.]+),", summary)[1]) == pytest.approx(auc, abs=6)
    assert (labels["label"] == ILL).equals(labels[f"proba({ILL})"] > 1 / 5)
    assert 0.84 < labels["set"][new["y"] == "well"].str.contains("well").mean() < 0.95
    assert "Left out 'old'" in summary
    assert joblib.load(model / "pipeline.joblib")[-1]._calibrations[0].grouped


def test_the_report_is_one_page_with_its_pictures_and_no_markup_of_the_users(model):
    page = (model / "report.html").read_text(encoding="utf-8")
    pictures = re.findall(r'src="data:image/png;base64,([^"]*)"', page)
    assert [base64.b64decode(picture)[:4] for picture in pictures] == [b"\x89PNG"] * 8
    assert "The groups are 'who'" in page
    assert "&lt;script&gt;" in page
    assert not re.search("<script|href=|appear here", page)


def test_every_row_and_cell_is_written_as_it_came(model, tmp_path):
    rows = [["name", "X0", "x1", "x2", "x3", "label"]]
    rows += [[name, "-1,50", "007", "1", "2", "two\nlines"] for name in ["Max", "Min", "-", "=1+1"]]
    with (tmp_path / "new.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    written = predict(model, tmp_path / "new.csv", tmp_path / "new" / "labels.csv")
    rows[-1][0] = "'=1+1"
    assert [row[:6] for row in written] == rows
    assert written[0][6] == "predicted label"


def test_predict_replaces_only_its_own_output(model, tmp_path):
    (new := tmp_path / "new.csv").write_text("x0,x1,x2,x3\n1,2,3,-\n1,2,3,4\n")
    out = tmp_path / "labels.csv"
    with pytest.raises(SystemExit, match=r"'-' on line 2.*--numeric"):
        predict(model, new, out)
    assert predict(model, new, out, "--numeric", "x3") == predict(
        model, new, out, "--numeric", "x3"
    )
    out.write_text(mine := out.read_text() + "my remark")
    for path in (out, new):
        with pytest.raises(SystemExit, match="would replace"):
            predict(model, new, path, "--numeric", "x3")
    assert out.read_text() == mine


def test_bad_input_gets_one_message_and_keeps_the_last_model(model):
    before = {path: path.read_bytes() for path in model.glob("*.*") if path.is_file()}
    file = str(model.parent / "visits.csv")
    for arguments, message in {
        (file, "--target", "x0"): "looks continuous.*with --target",
        (file + "v",): "There is no file",
        (str(model / "results.csv"),): "would replace the input",
    }.items():
        with pytest.raises(SystemExit, match=message):
            cli.main(["fit", *arguments, "--out", str(model)])
    assert before == {path: path.read_bytes() for path in model.glob("*.*") if path.is_file()}


def test_options_become_flags_but_a_users_text_does_not():
    message = "It's 'a time=5': pass header=2, decimal=',' or ignore=."
    assert with_flags(message) == "It's 'a time=5': pass --header 2, --decimal ',' or --ignore."
