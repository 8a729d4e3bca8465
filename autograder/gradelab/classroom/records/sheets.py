"""A table's file as CSV text: UTF-8, UTF-16, or each sheet of an Excel workbook."""

import csv
import io
import json
import warnings
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gradelab.errors import UserError


@dataclass(frozen=True)
class Sheet:
    name: str
    text: str
    has_bom: bool


def read_sheets(path: Path) -> list[Sheet]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if path.suffix.lower() == ".xlsx":
        return _workbook(path, data)
    encoding = json.detect_encoding(data)
    try:
        return [Sheet("", data.decode(encoding), encoding != "utf-8")]
    except UnicodeDecodeError as error:
        raise UserError(
            f'{path} is not UTF-8 or UTF-16 text. Save it as "CSV UTF-8", or as .xlsx.'
        ) from error


def _workbook(path: Path, data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception as error:  # it passes on whatever its zip and XML readers raise
        raise UserError(
            f"{path} cannot be read as an Excel workbook. Save it again, with no password."
        ) from error
    sheets = []
    for sheet in book.worksheets:
        text = io.StringIO()
        csv.writer(text).writerows(map(_as_shown, row) for row in sheet.iter_rows())
        sheets.append(Sheet(sheet.title, text.getvalue(), has_bom=False))
    return sheets


def _as_shown(cell: Any) -> str:
    """The format says whether midnight is meant or a whole day, and whether 0.8 is 80%."""
    value = cell.value
    if isinstance(value, datetime):
        has_time = "h" in cell.number_format.lower() or value.hour or value.minute
        return f"{value:%Y-%m-%d %H:%M:%S}" if has_time else f"{value:%Y-%m-%d}"
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{100 * value:g}%"
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
