"""Numbers as spreadsheets write them, with a decimal point or comma, and as messages do."""

import math
import re
import unicodedata


def parse_number(text: str, highest: float = math.inf) -> float:
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise ValueError(f"can be read in two ways. Write {whole} or {decimal}.")
    if grouped := re.fullmatch(r"\d{1,3}([,. ])\d{3}(?!\1)[,.]\d+", text):
        text = text.replace(grouped[1], "")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text):
        raise ValueError("is not a number. Write one such as 7.5.")
    number = float(text.replace(",", "."))
    if not 0 <= number <= highest:
        upper = "up" if highest == math.inf else f"to {show(highest)}"
        raise ValueError(f"is out of range. Write a number from 0 {upper}.")
    return number


def some(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def show(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")
