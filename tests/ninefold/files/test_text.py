import pytest

from engine.errors import InputError
from ninefold.files.text import read_legacy_text, read_text

TEXT = "Müller\n“€”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_a_legacy_format_may_be_other_than_unicode(tmp_path, encoding):
    path, warnings = tmp_path / "file", []
    path.write_text(TEXT, encoding, newline="\r\n")
    assert read_legacy_text(path, 1, warn=warnings.append) == TEXT == read_legacy_text(path, 1, encoding)
    assert len(warnings) == (encoding == "cp1252")
    if warnings:
        with pytest.raises(InputError, match="is not UTF-8 text"):
            read_text(path, 1)
    else:
        assert read_text(path, 1) == TEXT


@pytest.mark.parametrize(("data", "text"), [(b"", ""), (b"\xef\xbb\xbf", ""), (b"\x81\xe9", "\x81é")])
def test_any_bytes_are_legacy_text(tmp_path, caplog, data, text):
    (path := tmp_path / "file").write_bytes(data)
    assert read_legacy_text(path, 1) == text
    assert not caplog.records
