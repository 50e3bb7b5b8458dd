from pathlib import Path

import pytest

from concept_model.java.declarations import parse_file
from concept_model.source import MAX_FILE_BYTES, SourceError, editor_source, read_source

TEMPLATE = "class Sample {\n    /** %s */\n    int size() { return 1; }\n}\n"
GERMAN = "Berechnet die Größe für ein Café, natürlich ohne Gewähr."


def read(folder: Path, data: bytes) -> str:
    (folder / "Sample.java").write_bytes(data)
    return read_source(folder / "Sample.java")


@pytest.mark.parametrize(
    ("encoding", "doc"),
    [
        *(
            (name, GERMAN)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        ("utf-8", "é"),
        ("utf-8", "🙂"),
        ("ascii", "a +AGE- b ~{ c ~}"),
        ("cp1251", "Вычисляет размер заказа и возвращает его вызывающему методу."),
        ("shift_jis", "注文の大きさを計算して、呼び出し元に返します。"),
        ("iso2022_jp", "注文の大きさを計算して、呼び出し元に返します。"),
        ("gbk", "计算订单的大小，并且把结果返回给调用这个方法的程序。"),
    ],
)
def test_encodings(tmp_path: Path, encoding: str, doc: str) -> None:
    assert read(tmp_path, (TEMPLATE % doc).encode(encoding)) == TEMPLATE % doc


def test_one_latin_1_letter_far_into_a_file(tmp_path: Path) -> None:
    text = read(tmp_path, ("// padding\n" * 30_000 + TEMPLATE % "Café").encode("latin-1"))
    assert parse_file(text).declarations[-1].name_start.line == 30_002


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends(tmp_path: Path, line_end: str) -> None:
    text = (TEMPLATE % GERMAN).replace("\n", line_end)
    assert read(tmp_path, text.encode()) == editor_source("\ufeff" + text) == TEMPLATE % GERMAN


def test_form_feeds_and_unicode_separators_end_no_line(tmp_path: Path) -> None:
    parsed = parse_file(read(tmp_path, ("\f" + TEMPLATE % "a\fb\u2028c\x85d").encode()))
    assert [(d.name, d.name_start.line) for d in parsed.declarations] == [("Sample", 0), ("size", 2)]


def test_an_empty_file_is_empty_text(tmp_path: Path) -> None:
    assert read(tmp_path, b"") == ""


def test_a_binary_file_is_refused(tmp_path: Path) -> None:
    with pytest.raises(SourceError, match="binary"):
        read(tmp_path, b"\xca\xfe\xba\xbe\0\0\0A" + bytes(range(256)) * 20)


@pytest.mark.parametrize("literal", ["\x1b[31m\x1b[1m\x1b[0m", "8=FIX\x019=5\x0135=0\x01", "\x07\x08\x1a"])
def test_control_characters_in_a_short_class_are_text(tmp_path: Path, literal: str) -> None:
    text = f'class A {{ String s = "{literal}"; }}'
    assert read(tmp_path, text.encode()) == text


def test_the_size_limit(tmp_path: Path) -> None:
    assert len(read(tmp_path, b" " * MAX_FILE_BYTES)) == MAX_FILE_BYTES
    with pytest.raises(SourceError, match="too large"):
        read(tmp_path, b" " * (MAX_FILE_BYTES + 1))
    with pytest.raises(SourceError, match="too large"):
        editor_source(" " * (MAX_FILE_BYTES + 1))


def test_an_unreadable_file_is_refused(tmp_path: Path) -> None:
    with pytest.raises(SourceError, match="unreadable"):
        read_source(tmp_path / "Gone.java")
