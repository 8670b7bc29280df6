"""Archives, compressed files and URLs read as the plain files do, and hide no damage."""

import bz2
import gzip
import io
import json
import lzma
import random
import sys
import tarfile
import threading
import zipfile
from compression import zstd
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest
from invented import pdf, tar

import spacy_rrl
from spacy_rrl.reading.sources import find_sources

FILES = {
    "2019/a.txt": b"The appeal is allowed.",
    "2019/b.pdf": pdf([["The petition is dismissed."]]),
    "c.jsonl": b'{"id": 7, "text": "The suit is decreed."}\n{"text": "Bail is granted."}\n',
}
TEXTS = [
    "The appeal is allowed.",
    "The petition is dismissed.",
    "The suit is decreed.",
    "Bail is granted.",
]
COMPRESSORS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def read_all(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, data):
        (tmp_path / name).write_bytes(data)
        return list(spacy_rrl.read(name))

    return run


@pytest.mark.parametrize(
    ("name", "data"),
    {
        "x.tar": tar(FILES),
        "x.ZIP": zipped(FILES),
        "x.tgz": gzip.compress(tar(FILES)),
        "dotted.tar": tar({f"./{name}": data for name, data in FILES.items()}),
        "joined.tar": b"".join(tar({name: data}) for name, data in FILES.items()),
        "mac.zip": zipped({**FILES, "__MACOSX/2019/._a.txt": b"\0", ".DS_Store": b"\0", "d/": b""}),
        **{f"x.tar.{end}": module.compress(tar(FILES)) for end, module in COMPRESSORS.items()},
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_reads_like_a_folder(read_all, name, data):
    judgments = read_all(name, data)
    assert [judgment.text for judgment in judgments] == TEXTS
    ids = [f"{name}/2019/a.txt", f"{name}/2019/b.pdf", 7, f"{name}/c.jsonl:2"]
    assert [judgment.id for judgment in judgments] == ids
    assert judgments[2].source == f"{name}/c.jsonl"


@pytest.mark.parametrize("end", COMPRESSORS)
def test_compressed_json_lines(read_all, end):
    lines = FILES["c.jsonl"].decode().replace("\n", "\r\n").encode("utf-16")
    judgments = read_all(f"c.jsonl.{end}", COMPRESSORS[end].compress(lines))
    assert [judgment.text for judgment in judgments] == TEXTS[2:]


def test_a_tar_on_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(tar(FILES))))
    assert [judgment.text for judgment in spacy_rrl.read("-")] == TEXTS


def test_archives_inside_archives(read_all):
    inner = {"a.tar.gz": gzip.compress(tar(FILES)), "b.zip": zipped(FILES), "c.png": b"\0"}
    judgments = read_all("x.tar", tar(inner))
    assert [judgment.text for judgment in judgments[:4]] == TEXTS
    assert "Unpack" in judgments[4].message and "by its name" in judgments[5].message


@pytest.mark.parametrize("name", ["x.tar", "x.tar.gz", "x.zip", "x.jsonl.gz"])
def test_a_file_cut_anywhere_loses_nothing_in_silence(read_all, name):
    rng = random.Random(0)
    texts = [f"Appeal number {rng.getrandbits(90)} is allowed." for _ in range(20)]
    files = {f"{number}.txt": text.encode() for number, text in enumerate(texts)}
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    data = zipped(files) if "zip" in name else lines if "jsonl" in name else tar(files)
    data = gzip.compress(data) if name.endswith(".gz") else data
    for cut in [0, 512, 1024, *rng.sample(range(len(data)), 60)]:
        judgments = read_all(name, data[:cut])
        found = [judgment.text for judgment in judgments if judgment.status == "ok"]
        assert found == texts[: len(found)]
        assert found == texts or judgments[-1].status in ("truncated", "unreadable", "empty")


def test_damage_in_the_middle_of_a_tar_is_reported(read_all):
    data = bytearray(tar(FILES))
    data[1024:1030] = b"damage"
    first, rest = read_all("x.tar", data)
    assert (first.text, rest.status) == (TEXTS[0], "unreadable") and "byte 1,024" in rest.message


def test_a_link_in_a_tar_is_not_followed(read_all, tmp_path):
    (tmp_path / "private.txt").write_text("The appeal is allowed.")
    link, data = tarfile.TarInfo("a.txt"), io.BytesIO()
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private.txt")
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(link)
    (judgment,) = read_all("x.tar", data.getvalue())
    assert "is a link" in judgment.message


def test_folders_and_patterns_at_a_url(tmp_path):
    url = f"memory://{tmp_path.name}/cases"
    for name, data in {**FILES, "d.zip": zipped(FILES)}.items():
        with fsspec.open(f"{url}/{name}", "wb") as file:
            file.write(data)
    for given in (url, f"{url}/"):
        judgments = list(spacy_rrl.read(given))
        assert [judgment.text for judgment in judgments] == TEXTS * 2
        assert (judgments[0].id, judgments[0].source) == ("cases/2019/a.txt", f"{url}/2019/a.txt")
    (judgment,) = spacy_rrl.read(f"{url}/*/*.pdf")
    assert (judgment.text, judgment.source) == (TEXTS[1], f"{url}/2019/b.pdf")
    missing, unknown = spacy_rrl.read([f"{url}/no.pdf", "nonsense://a.pdf"])
    assert "No such file" in missing.message and "nonsense" in unknown.message


def test_urls_that_differ_only_in_what_is_hidden_are_different_files():
    urls = [f"memory://get.pdf?docKey={key}" for key in ("first", "second", "first")]
    sources = list(find_sources(urls))
    assert [source.is_repeat for source in sources] == [False, False, True]
    assert "first" not in sources[0].store.key(sources[0].path) + sources[0].id


def test_the_web_is_streamed_and_secrets_stay_out_of_records(tmp_path):
    (tmp_path / "x.tar.gz").write_bytes(gzip.compress(tar(FILES)))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        urls = [f"http://me:hush@{host}/{name}?Signature=hush" for name in ("x.tar.gz", "no.pdf")]
        *found, missing = spacy_rrl.read(urls)
        server.shutdown()
    assert [judgment.text for judgment in found] == TEXTS
    assert found[0].source == f"http://{host}/x.tar.gz/2019/a.txt"
    assert "404" in missing.message and "hush" not in repr([*found, missing])
