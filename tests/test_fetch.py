"""`fetch` is only ever pointed at a local file, or at the loopback server below."""

import io
import os
import re
import threading
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest

from tests.helpers import lines, snapshot, table, write

VIDEOS = [f"S{number % 4 + 1}_dish{number}" for number in range(200)]
LABELS = {
    "gtea/mapping.txt": "0 add\n1 boil\n2 cut\n3 background\n",
    **{f"gtea/groundTruth/{video}.txt": lines("..aaaabbbb") for video in VIDEOS},
    **{
        f"gtea/splits/test.split{split}.bundle": "".join(f"{video}.txt\n" for video in VIDEOS[split - 1 :: 4])
        for split in (1, 2, 3, 4)
    },
}
EXPECTED = {name: text.encode() for name, text in LABELS.items()}


def archive(**more):
    """Synthetic labels between large features, with the Zip64 records that the real archive's size needs."""
    stream, features = io.BytesIO(), Random(0).randbytes(2**21)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        with zipfile.ZipFile(stream, "w") as packed:
            for index, (name, text) in enumerate((LABELS | more).items()):
                packed.writestr(f"data/{name}", text, zipfile.ZIP_DEFLATED)
                if index in (0, 200, 204):
                    packed.writestr(f"data/gtea/features/{index}.npy", features)
            packed.writestr("data/breakfast/mapping.txt", "0 SIL\n")
    assert b"PK\x06\x06" in stream.getvalue()[-200:]
    return stream.getvalue()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", sent=None, **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        with suppress(OSError):
            for start in range(0, len(body[:sent]) if self.command == "GET" else 0, 2**16):
                self.server.sent += self.wfile.write(body[:sent][start : start + 2**16])

    def do_GET(self):
        server, content = self.server, self.server.content
        server.requests += 1
        fault = server.faults.get(server.requests, server.faults.get("always"))
        if fault == "no ranges" or "Range" not in self.headers:
            return self.answer(200, content)
        if isinstance(fault, tuple):
            return self.answer(fault[0], Retry_After=fault[1])
        first, last = re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"]).groups()
        start = int(first) if first else max(0, len(content) - int(last))
        part = content[start : int(last) + 1 if first and last else None]
        extent = f"bytes {start}-{start + len(part) - 1}/{len(content)}"
        return self.answer(206, part, len(part) // 2 if fault == "cut" else None, Content_Range=extent)

    do_HEAD = do_GET


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.content, own.faults, own.requests, own.sent, own.pauses = archive(), {}, 0, 0, []
        own.command = ("fetch", "gtea", "--from", f"http://127.0.0.1:{own.server_port}/data.zip")
        monkeypatch.setattr("time.sleep", own.pauses.append)
        threading.Thread(target=own.serve_forever, args=(0.01,)).start()
        yield own
        own.shutdown()


def test_labels_come_in_a_few_requests_and_without_the_features(cli, server):
    assert "Made by Fathi et al. Licence:" in cli(*server.command).out
    assert snapshot("data") == EXPECTED
    assert server.requests <= 8
    assert server.sent < len(server.content) / 20


def test_a_busy_server_is_waited_for(cli, server):
    server.faults = {1: (429, 7), 4: (503, 3)}
    assert "waiting 7 s" in cli(*server.command).err
    assert (server.pauses, snapshot("data")) == ([7, 3], EXPECTED)


@pytest.mark.parametrize(
    ("fault", "message"), [((429, 86_400), "asks for a pause"), ((429, 1), "429"), ((404, 0), "404")]
)
def test_a_server_that_will_not_answer(refused, server, fault, message):
    server.faults = {"always": fault}
    assert message in refused(*server.command)


def test_a_server_that_ignores_range_is_not_downloaded_from(refused, server):
    server.content, server.faults = bytes(2**27), {"always": "no ranges"}
    assert "ignores Range" in refused(*server.command)
    assert server.sent < len(server.content) / 4


def test_a_download_that_breaks_at_any_request_leaves_nothing(cli, refused, server):
    cli(*server.command, "--data", "whole")
    for request in range(1, server.requests + 1):
        server.requests, server.faults = 0, {request: "cut"}
        assert server.command[-1] in refused(*server.command)
        assert snapshot("data") == {}


def test_ctrl_c_leaves_no_half_dataset(cli, monkeypatch):
    def interrupted(source, target):
        target.write(source.read(3))
        if "dish99" in target.name:
            raise KeyboardInterrupt

    monkeypatch.setattr("shutil.copyfileobj", interrupted)
    cli("fetch", "gtea", "--from", write("data.zip", archive()), status=130)
    assert os.listdir("data") == []


@pytest.mark.parametrize(
    "name", ["gtea/splits/../../../escaped", "gtea/splits/..\\..\\escaped", "gtea/splits//escaped"]
)
def test_a_members_path_cannot_leave_the_folder(refused, name):
    assert "could lead out of the folder" in refused(
        "fetch", "gtea", "--from", write("data.zip", archive(**{name: "x"}))
    )
    assert list(snapshot(".")) == ["data.zip"]


def test_what_is_there_already_is_never_replaced(cli, refused):
    command = "fetch", "gtea", "--from", write("data.zip", archive())
    write("data/gtea/features/a.npy", "mine")
    cli(*command)
    cli(*command)
    assert snapshot("data") == EXPECTED | {"gtea/features/a.npy": b"mine"}
    write("data/gtea/mapping.txt", "edited")
    assert "differs from the archive's" in refused(*command)
    assert snapshot("data")["gtea/mapping.txt"] == b"edited"


def test_other_faults_of_name_or_archive(refused):
    write("data.zip", archive())
    assert "Did you mean `gtea`?" in refused("fetch", "GTEA", "--from", "data.zip")
    assert "lacks data/breakfast/groundTruth" in refused("fetch", "gtea", "breakfast", "--from", "data.zip")
    assert "cannot be read" in refused("fetch", "gtea", "--from", "nowhere.zip")
    assert "not a whole zip" in refused("fetch", "gtea", "--from", write("cut.zip", archive()[:9000]))


def test_fetch_init_and_run_need_no_editing(cli, server):
    for video in VIDEOS:
        write(f"results/gtea/split_{video[1]}/{video}", lines("..aaaaaaaa"))
    cli(*server.command)
    cli("init")
    cli("run", "benchmark.yaml")
    assert table("leaderboard.csv", "results/benchmark")[["edit", "acc", "splits"]].to_numpy().tolist() == [[50, 60, 4]]
