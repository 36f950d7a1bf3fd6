"""Every address here is a server on loopback that the test starts."""

import gzip
import os
import threading
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pooch
import pytest

from replication import DownloadError, load_dataset, progress
from replication.datasets.downloads import DOWNLOADS

SKIN = b"74\t85\t123\t1\r\n255\t0\t9\t2\r\n" * 500
REAL_CACHE = Path(os.environ.get("REPLICATION_DATA", "no such folder"))


class Server(HTTPServer):
    """Serves `content` at /whole, and fails in the way that any other path names."""

    content = SKIN

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        whole = self.server.content
        if self.path == "/missing":
            return self.send_error(404)
        if self.path == "/busy" and len(self.server.requests) == 1:
            return self.send_error(503)
        self.send_response(200)
        self.send_header("Content-Length", str(len(whole)))
        self.end_headers()
        self.wfile.write({"/cut": whole[:3000], "/other": whole[::-1]}.get(self.path, whole))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REPLICATION_DATA", str(tmp_path / "my cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the tries
    return tmp_path / "my cache"


@pytest.fixture
def offer(server, cache, monkeypatch):
    def point_at_server(*paths, name="skin", content=SKIN):
        server.content = content
        urls = tuple(f"http://127.0.0.1:{server.server_port}/{path}" for path in paths)
        entry = replace(DOWNLOADS[name], urls=urls, sha256=sha256(content).hexdigest())
        monkeypatch.setitem(DOWNLOADS, name, entry)

    return point_at_server


def test_skin_is_downloaded_once_and_quietly(offer, server, cache, caplog, monkeypatch):
    monkeypatch.setattr(pooch.get_logger(), "handlers", [caplog.handler])
    offer("whole")
    X, y = load_dataset("skin")
    assert X.iloc[1].to_dict() == {"blue": 255, "green": 0, "red": 9}
    assert y[:2].tolist() == ["skin", "non-skin"]
    assert load_dataset("Skin-Segmentation")[0].equals(X)
    assert server.requests == ["/whole"]
    assert [(file.name, file.read_bytes()) for file in cache.iterdir()] == [
        ("Skin_NonSkin.txt", SKIN)
    ]
    assert not caplog.records


def test_a_busy_server_is_asked_again_and_all_users_can_read_the_file(offer, server, cache):
    offer("busy")
    assert len(load_dataset("skin")[1]) == 1000
    assert server.requests == ["/busy"] * 2
    assert (cache / "Skin_NonSkin.txt").stat().st_mode & 0o044 == 0o044


def test_the_bar_counts_the_bytes(offer, monkeypatch):
    shown = []

    class Bar(progress.tqdm):
        def __init__(self, *arguments, **style):
            super().__init__(*arguments, **style | {"disable": False})

        def close(self):
            shown.append((self.desc, self.n, self.total))
            super().close()

    monkeypatch.setattr(progress, "tqdm", Bar)
    offer("whole")
    load_dataset("skin")
    assert shown[0] == ("Skin_NonSkin.txt", len(SKIN), len(SKIN))


def test_the_default_cache_is_the_users(offer, monkeypatch, tmp_path):
    offer("whole")
    monkeypatch.setenv("REPLICATION_DATA", "")
    monkeypatch.setattr("pooch.os_cache", lambda project: tmp_path / project)
    load_dataset("skin")
    assert (tmp_path / "elm-replication" / "Skin_NonSkin.txt").is_file()


@pytest.mark.parametrize(
    ("path", "cause"), [("missing", "404"), ("cut", "IncompleteRead"), ("other", "does not match")]
)
def test_a_broken_download_leaves_nothing_and_the_next_address_is_tried(offer, cache, path, cause):
    offer(path)
    with pytest.raises(DownloadError, match=cause):
        load_dataset("skin")
    assert not list(cache.iterdir())
    offer(path, "whole")
    assert len(load_dataset("skin")[1]) == 1000


def test_an_interrupted_download_leaves_nothing(offer, cache, monkeypatch):
    def interrupt(bar, size):
        raise KeyboardInterrupt

    offer("whole")
    monkeypatch.setattr(progress.tqdm, "update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load_dataset("skin")
    assert not list(cache.iterdir())


def test_offline_the_error_says_which_file_to_put_where_and_that_works(offer, server, cache):
    offer("whole")
    server.shutdown()
    server.server_close()
    with pytest.raises(DownloadError) as error:
        load_dataset("skin")
    assert f"/whole and save it, unchanged, as {cache / 'Skin_NonSkin.txt'}," in str(error.value)
    (cache / "Skin_NonSkin.txt").write_bytes(SKIN)
    assert len(load_dataset("skin")[1]) == 1000


def test_a_changed_file_is_never_read_and_is_kept_until_a_good_one_comes(offer, cache):
    cache.mkdir()
    (cache / "Skin_NonSkin.txt").write_bytes(SKIN[:30])
    offer("missing")
    with pytest.raises(DownloadError, match="The file that is there now differs"):
        load_dataset("skin")
    assert (cache / "Skin_NonSkin.txt").read_bytes() == SKIN[:30]
    offer("whole")
    assert len(load_dataset("skin")[1]) == 1000


def test_kddcup_has_three_nominal_columns_and_labels_without_the_dot(offer):
    lines = [f"0,tcp,http,SF,181,{'0,' * 35}0.25,normal.", f"2,udp,other,S0,9,{'1,' * 36}spy."]
    offer("whole", name="kddcup99", content=gzip.compress("\n".join(lines).encode()))
    X, y = load_dataset("kddcup99")
    assert list(X.select_dtypes("category")) == ["protocol_type", "service", "flag"]
    assert X.loc[0, ["duration", "src_bytes", "dst_host_srv_rerror_rate"]].tolist() == [
        0,
        181,
        0.25,
    ]
    assert (X.shape, y.tolist()) == ((2, 41), ["normal", "spy"])


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n"])
def test_hapt_joins_the_archives_two_parts(offer, cache, end):
    files = {
        "Train/X_train.txt": ["0.04 -5.9e-003 1", " -1  0.5 0"],
        "Train/y_train.txt": ["5", "12"],
        "Train/subject_id_train.txt": ["1", "1"],
        "Test/X_test.txt": ["7 8 9"],
        "Test/y_test.txt": ["1"],
    }
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, lines in files.items():
            archive.writestr(name, "".join(line + end for line in lines))
    offer("whole", name="hapt", content=content.getvalue())
    X, y = load_dataset("hapt")
    assert X.to_numpy().tolist() == [[0.04, -0.0059, 1], [-1, 0.5, 0], [7, 8, 9]]
    assert y.tolist() == [5, 12, 1]
    assert [file.name for file in cache.iterdir()] == ["hapt.zip"]


@pytest.mark.parametrize(
    ("name", "shape", "smallest"),
    [("skin", (245_057, 3), [50_859, 194_198]), ("kddcup99", (494_021, 41), [2, 3])],
)
def test_the_real_files_if_they_are_at_hand(name, shape, smallest):
    if not (REAL_CACHE / DOWNLOADS[name].file).is_file():
        pytest.skip("REPLICATION_DATA does not hold the file.")
    X, y = load_dataset(name)
    assert (X.shape, y.nunique()) == (shape, DOWNLOADS[name].classes)
    assert sorted(y.value_counts())[:2] == smallest
