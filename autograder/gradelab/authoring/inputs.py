"""Wrappers that say how one of a case's arguments is to be passed."""

from dataclasses import dataclass
from typing import Any

from .answers import Function


@dataclass
class Limited:
    function: Function
    calls: int


def limited(function: Function, calls: int) -> Limited:
    """An argument that ends the case when called too often, so an endless loop costs no time."""
    return Limited(function, calls)


@dataclass
class AsIs:
    value: Any


def as_is(value: Any) -> AsIs:
    """A list, a tuple or a Series that is to stay one, and not become an array."""
    return AsIs(value)


@dataclass
class HeldOut:
    value: Any


def held_out(value: Any) -> HeldOut:
    """An argument that a property's measure gets, and the student's code does not."""
    return HeldOut(value)
