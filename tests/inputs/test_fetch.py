"""`fetch` is only ever pointed at a local file, or at the loopback server below."""

import io
import os
import re
import ssl
import subprocess
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from types import SimpleNamespace

import pytest

from harness.config import bundled
from harness.config.bundled import FETCHABLE
from tests.support.helpers import lines, snapshot, table, write

VIDEOS = [f"S{number % 4 + 1}_dish{number}" for number in range(20)]
LABELS = {
    "gtea/mapping.txt": "0 add\n1 boil\n2 cut\n3 background\n",
    **{f"gtea/groundTruth/{video}.txt": lines("..aaaabbbb") for video in VIDEOS},
    **{
        f"gtea/splits/test.split{split}.bundle": "".join(f"{video}.txt\n" for video in VIDEOS[split - 1 :: 4])
        for split in (1, 2, 3, 4)
    },
}
EXPECTED = {name: text.encode() for name, text in LABELS.items()}


@cache
def archive(**more):
    """Synthetic labels between large features, with the Zip64 records that the real archive's size needs."""
    stream, features = io.BytesIO(), Random(0).randbytes(2**21)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        with zipfile.ZipFile(stream, "w") as packed:
            for index, (name, text) in enumerate((LABELS | more).items()):
                packed.writestr(f"data/{name}", text, zipfile.ZIP_DEFLATED)
                if index in (0, 20, 24):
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
            for start in range(0, len(body[:sent]), 2**16):
                self.server.sent += self.wfile.write(body[:sent][start : start + 2**16])

    def do_GET(self):
        server, content = self.server, self.server.content
        server.requests += 1
        fault = server.faults.get(server.requests, server.faults.get("always"))
        if fault == "no answer":
            return None
        if isinstance(fault, dict):
            return self.answer(200, **fault)
        if isinstance(fault, tuple):
            return self.answer(fault[0], Retry_After=fault[1])
        if fault == "no ranges" or "Range" not in self.headers:
            return self.answer(200, content)
        first, last = re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"]).groups()
        start = int(first) if first else max(0, len(content) - int(last))
        part = content[start : int(last) + 1 if first and last else None]
        part = {"less": part[:1000], "more": content[start:]}.get(fault, part)
        size = len(content) + (fault == "changed")
        extent = server.form.format(first=start + (fault == "elsewhere"), last=start + len(part) - 1, size=size)
        part = b"" if fault == "empty" else part
        sent = len(part) // 2 if fault in ("cut", "garbled") else None
        self.answer(206, part, sent, Content_Range=extent, Content_Type=server.type)
        if fault == "garbled":  # a TLS record that cannot be decrypted
            os.write(self.connection.fileno(), b"\x17\x03\x03\x00\x20" + bytes(32))
        return None


@contextmanager
def serving(monkeypatch, tls=None):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.content, own.faults, own.requests, own.sent, own.pauses = archive(), {}, 0, 0, []
        own.form, own.type = "bytes {first}-{last}/{size}", "application/zip"
        if tls:
            own.socket = tls.wrap_socket(own.socket, server_side=True)
        own.command = (
            "fetch",
            "gtea",
            "--from",
            f"{'https' if tls else 'http'}://127.0.0.1:{own.server_port}/data.zip",
        )
        # Not time.sleep itself, which threads left by other tests may call.
        monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=own.pauses.append, time=time.time))
        threading.Thread(target=own.serve_forever, args=(0.01,)).start()
        yield own
        own.shutdown()


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as own:
        yield own


@pytest.fixture
def secure_server(monkeypatch, program):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run([program("openssl"), *request.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("certificate.pem", "key.pem")
    with serving(monkeypatch, tls) as own:
        yield own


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


@pytest.mark.parametrize("fault", ["cut", "no answer", "empty", "less", "more", (500, 0), (503, "soon")], ids=str)
def test_one_fault_at_any_request_is_got_over(cli, server, fault):
    cli(*server.command)
    for request in range(1, server.requests + 1):
        server.requests, server.faults = 0, {request: fault}
        cli(*server.command, "--data", request)
        assert snapshot(str(request)) == EXPECTED


def test_a_long_answer_that_keeps_breaking_is_taken_up_where_it_broke(cli, server):
    long = Random(1).randbytes(2**21).hex()
    server.content = archive(**{"gtea/groundTruth/long.txt": long})
    cli(*server.command, "--data", "unbroken")
    last, needed = server.requests, server.sent
    server.requests, server.sent, server.faults = 0, 0, dict.fromkeys(range(last, last + 7), "cut")
    cli(*server.command)
    assert snapshot("data") == EXPECTED | {"gtea/groundTruth/long.txt": long.encode()}
    assert server.sent < needed * 1.1


def test_a_tls_error_is_resumed_but_an_untrusted_certificate_is_not(cli, refused, secure_server, monkeypatch):
    server = secure_server
    assert "certificate verify failed" in refused(*server.command)
    assert server.pauses == []
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "certificate.pem")
    server.faults = dict.fromkeys(range(1, 99, 2), "garbled")
    cli(*server.command)
    assert snapshot("data") == EXPECTED
    server.faults = {"always": "garbled"}
    message = refused(*server.command, "--data", "broken")
    assert "the download failed (the answers keep breaking off)" in message


def test_a_content_range_in_any_letter_case(cli, server):
    server.form = "Bytes {first}-{last}/{size}"
    cli(*server.command)
    assert snapshot("data") == EXPECTED


def test_a_server_that_never_tells_the_size(refused, server):
    server.form = "bytes {first}-{last}/*"
    assert "download the archive yourself" in refused(*server.command)


@pytest.mark.parametrize("request_number", [1, 3])
@pytest.mark.parametrize(
    "page", [{"body": b"\xef\xbb\xbf\n<!DOCTYPE html>"}, {"body": b"Please sign in", "Content_Type": "Text/HTML"}]
)
def test_a_web_page_in_place_of_the_archive(refused, server, page, request_number):
    server.faults = {request_number: page}
    assert "answers with a web page" in refused(*server.command)


def test_an_archive_that_is_called_html_is_no_web_page(cli, refused, server):
    server.type = "text/html"
    cli(*server.command)
    assert snapshot("data") == EXPECTED
    server.faults = {"always": {"body": archive()[:9000], "Content_Type": "text/html"}}
    assert "ignores Range" in refused(*server.command)


@pytest.mark.parametrize("fault", ["no answer", "empty", (500, 0)], ids=str)
def test_a_download_that_breaks_for_good_at_any_request_leaves_nothing(cli, refused, server, fault):
    cli(*server.command, "--data", "whole")
    for request in range(1, server.requests + 1):
        server.requests, server.faults = 0, dict.fromkeys(range(request, 99), fault)
        server.pauses.clear()
        assert f"{server.command[-1]}: the download failed" in refused(*server.command)
        assert (snapshot("data"), server.pauses) == ({}, [2, 4, 8, 16, 32])


@pytest.mark.parametrize(("fault", "message"), [("changed", "the archive changed"), ("elsewhere", "ignores Range")])
def test_other_bytes_than_those_asked_for_are_refused(refused, server, fault, message):
    server.faults = {4: fault}
    assert message in refused(*server.command)


@pytest.mark.parametrize("content", [b"PK", b"<html>Sign in</html>" * 9000], ids=["tiny", "page"])
def test_an_address_that_holds_no_archive(refused, server, content):
    server.content = content
    assert "not a whole zip" in refused(*server.command)


def test_what_file_managers_leave_is_neither_taken_nor_counted(cli):
    clutter = ["groundTruth/.DS_Store", "groundTruth/._S1_dish0.txt", "groundTruth/Thumbs.db", "splits/.git/HEAD"]
    write("data/gtea/groundTruth/.DS_Store", "mine")
    packed = write("data.zip", archive(**{f"gtea/{name}": "x" for name in clutter}))
    assert "20 label files" in cli("fetch", "gtea", "--from", packed).out
    assert snapshot("data") == EXPECTED | {"gtea/groundTruth/.DS_Store": b"mine"}


def test_a_bundled_dataset_that_the_archive_lacks_is_refused_before_any_request(refused, server):
    assert set(FETCHABLE) <= set(bundled.names("dataset"))
    message = refused("fetch", "cholec80", *server.command[1:])
    assert '"cholec80" is not in the archive' in message
    assert "only gtea, 50salads and breakfast" in message
    assert server.requests == 0


def test_ctrl_c_leaves_no_half_dataset(cli, monkeypatch):
    def interrupted(source, target):
        target.write(source.read(3))
        if "dish9" in target.name:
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
    assert "can get only gtea, " in refused("fetch", "GTEA", "--from", "data.zip")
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
