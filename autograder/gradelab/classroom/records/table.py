"""One reader for every table that an instructor supplies."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from gradelab.classroom.records.sheets import Sheet, read_sheets
from gradelab.errors import UserError

T = TypeVar("T")
Columns = Mapping[str, str]  # field -> a pattern for its heading, as `squash` leaves it
Translate = Callable[[list[str], Iterator[list[str]]], list[str]]  # a header, given the rows below

SEPARATORS = ",;\t"
MAX_TITLE_ROWS = 30
MAX_CELL_LENGTH = 2**24  # Moodle puts whole online-text answers into its worksheet


@dataclass
class Row:
    line: int
    cells: list[str]
    raw: list[str]  # untidied, for writing back


@dataclass
class _Header:
    """A line that may be the header."""

    sheet: Sheet
    line: int
    separator: str
    cells: list[str]
    fields: dict[str, list[int]]


class Table:
    """The header is the row with the most known headings, under whichever separator gives it."""

    def __init__(
        self,
        path: Path,
        columns: Columns,
        required: Sequence[str],
        example: str,
        translate: Translate = lambda header, below: header,
    ) -> None:
        self.path = path
        csv.field_size_limit(MAX_CELL_LENGTH)
        candidates = [
            each for sheet in read_sheets(path) for each in _headers(sheet, columns, translate)
        ]
        best = self._best(candidates, required, example)
        self.fields, self.has_bom = best.fields, best.sheet.has_bom
        self.header_row, *rows = self._rows(best)
        self.header = self.header_row.cells
        while not self.header[-1]:
            self.header.pop()
        self.rows = [row for row in rows if re.search(r"\w", "".join(row.cells))]
        for row in self.rows:
            if any(row.cells[len(self.header) :]):
                raise self.error(
                    row,
                    f"there are more values than the {len(self.header)} columns. "
                    f'Put quotes around a value that holds "{best.separator}".',
                )
            for cells in (row.cells, row.raw):
                cells += [""] * (len(self.header) - len(cells))

    def get(self, row: Row, field: str) -> str:
        """The field's value, or "" if the file has no such column."""
        values = {row.cells[at] for at in self.fields.get(field, ())} - {""}
        if len(values) > 1:
            headings = " and ".join(f'"{self.header[at]}"' for at in self.fields[field])
            raise self.error(row, f"the columns {headings} disagree. Keep only one of them.")
        return values.pop() if values else ""

    def parse(self, row: Row, field: str, parser: Callable[[str], T]) -> T:
        """A parser's ValueError continues the sentence: `score "x" is not a number. ...`"""
        value = self.get(row, field)
        try:
            return parser(value)
        except ValueError as error:
            raise self.error(row, f'{field} "{value}" {error}') from error

    def error(self, row: Row, message: str) -> UserError:
        return UserError(f"{self.place(row)}: {message}")

    def place(self, row: Row) -> str:
        return f"{self.path}, line {row.line}"

    def _best(self, candidates: list[_Header], required: Sequence[str], example: str) -> _Header:
        def absent(header: _Header) -> list[str]:
            return [each for each in required if not header.fields.keys() & each.split("|")]

        def merit(header: _Header) -> tuple[int, ...]:
            return -len(absent(header)), len(header.fields), sum(map(bool, header.cells))

        if not (best := max(candidates, key=lambda e: (*merit(e), -e.line), default=None)):
            raise UserError(f"{self.path}: no header row was found. It must be a table {example}.")
        if lacking := absent(best):
            names = " or ".join(f'"{each}"' for each in lacking[0].split("|")[:3])
            raise UserError(
                f"{self.path}, line {best.line}: there is no {names} column among "
                f"{', '.join(filter(None, best.cells))[:200]}. It must be a table {example}."
            )
        if len(sheets := {each.sheet.name for each in candidates if not absent(each)}) > 1:
            raise UserError(
                f"{self.path}: the sheets {' and '.join(sorted(sheets))} could each be meant. "
                "Save the right one as a file of its own."
            )
        return best

    def _rows(self, header: _Header) -> Iterator[Row]:
        lines, line = _lines(header.sheet)[header.line - 1 :], header.line
        reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Row(line, [_tidy(cell) for cell in cells], cells)
                line = header.line + reader.line_num
        except csv.Error as error:
            raise UserError(
                f"{self.path}, line {line}: a quotation mark is unclosed or out of place. "
                "Quote the whole value, and double any quotation mark inside it."
            ) from error


def words(text: str) -> list[str]:
    """Without case, spacing and punctuation, but with accents: they tell people apart."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if text.isascii():  # as nearly all are, and ten times as fast
        return re.findall("[a-z0-9]+", text)
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()


def squash(text: str) -> str:
    return "".join(words(text))


def _lines(sheet: Sheet) -> list[str]:
    return list(io.StringIO(sheet.text, newline=""))


def _headers(sheet: Sheet, columns: Columns, translate: Translate) -> Iterator[_Header]:
    lines = _lines(sheet)
    for separator in SEPARATORS:
        for at, line in enumerate(lines[:MAX_TITLE_ROWS]):
            own, below = (
                csv.reader(each, delimiter=separator, skipinitialspace=True)
                for each in ([line], lines[at + 1 :])
            )
            with suppress(csv.Error):
                cells = next(own, [])
                if fields := _fields(translate(cells, below), columns):
                    yield _Header(sheet, at + 1, separator, cells, fields)


def _fields(header: list[str], columns: Columns) -> dict[str, list[int]]:
    fields: dict[str, list[int]] = {}
    for at, heading in enumerate(map(squash, header)):
        for field, pattern in columns.items():
            if re.fullmatch(pattern, heading):
                fields.setdefault(field, []).append(at)
                break
    return fields


def _tidy(cell: str) -> str:
    """One line, without the invisible characters that pasting leaves behind."""
    cell = " ".join(cell.split())
    if not cell.isprintable():
        cell = re.sub("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\ufeff]", "", cell).strip()
    return unicodedata.normalize("NFC", cell)
