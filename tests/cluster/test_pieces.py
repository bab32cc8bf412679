"""Files give the same documents in pieces as whole. No cluster is needed."""

import io
import json
import zipfile

import pytest
from fsspec.spec import AbstractBufferedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from upath import UPath

from dejalu import DejaluError
from dejalu.cluster import loading, pieces
from dejalu.cluster.loading import _summary
from dejalu.cluster.pieces import Read
from dejalu.cluster.shards import pack
from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading import limits, zips
from dejalu.reading.archives import Opener
from dejalu.reading.items import item_of, read_items
from dejalu.reading.listing import list_files

_LINES = [
    b'{"text": "moss"}',
    b'{"id": "a", "text": "%s"}\r' % (b"heron " * 20),
    b'\xef\xbb\xbf{"text": "\\ud800"}',
    b'\xff\xfe{"text": "silt"}',
    b'{"text": "stops in the midd',
    b"",
    b" \r",
    b"[]",
    b"x" * 300,
]


def listed(path):
    return list(list_files([path], Opener()).values())


def in_pieces(files):
    cut = pieces.cut(files, Opener())
    summaries = [loading._summary({0}, loading._read(piece)) for piece in cut]
    return [item_of(files[number], part) for number, part, _ in loading._parts(cut, summaries)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(lines=st.lists(st.sampled_from(_LINES), max_size=12), size=st.integers(1, 90))
def test_json_lines_can_be_cut_anywhere(write, monkeypatch, lines, size):
    monkeypatch.setattr(pieces, "PIECE_BYTES", size)
    monkeypatch.setattr(pieces, "_STEP", 7)
    monkeypatch.setattr(limits, "TEXT_BYTES", 200)
    files = listed(write("a.jsonl", b"\n".join([_LINES[0], *lines])))
    assert in_pieces(files) == [item for _, item, _ in read_items(files, Opener())]


def test_a_zip_is_read_through_fsspec(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("ann.txt", "Sedge and otter.")
    path = UPath(f"memory://{tmp_path.name}/class.zip")
    path.write_bytes(packed.getvalue())
    assert [item.content.text for item in in_pieces(listed(path))] == ["Sedge and otter."]


def test_a_stump_of_a_zip_in_a_remote_store_is_damaged():
    class Remote(AbstractBufferedFile):
        def _fetch_range(self, start, end):
            return b"PK"[start:end]

    with pytest.raises(UnreadableError, match="damaged"), Remote(None, "a.zip", size=2) as file:
        zips.open_zip(file)


def test_a_worker_must_see_the_file_that_was_listed(write):
    files = listed(path := write("a.txt", "moss"))
    path.write_text("willow")
    with pytest.raises(DejaluError, match="has changed"):
        in_pieces(files)
    path.unlink()
    with pytest.raises(DejaluError, match="a worker cannot see"):
        in_pieces(files)


def test_a_file_too_large_for_one_worker_is_refused(write, monkeypatch):
    monkeypatch.setattr(pieces, "_MOST_TEXT", 100)
    with pytest.raises(DejaluError, match="Split it"):
        in_pieces(listed(write("s.jsonl", json.dumps({"text": "moss " * 30}))))


def test_chinese_text_fills_a_shard_sooner():
    summary = _summary(set(), pack(Read([(0, Content("peat")), (1, Content("泥炭湿地"))])))
    assert summary.size == 4 + 12
