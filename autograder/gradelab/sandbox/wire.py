"""Messages between the grader and its guests: a length, then MessagePack. Never pickles."""

import struct
from typing import Any, BinaryIO

import msgpack

HEADER = struct.Struct("!I")
OUT_OF_MEMORY = 77  # a guest's exit status


def pack(message: Any) -> bytes:
    body: bytes = msgpack.packb(message, unicode_errors="replace")
    return HEADER.pack(len(body)) + body


def unpack(body: bytes | bytearray) -> Any:
    return msgpack.unpackb(body)


def read(stream: BinaryIO) -> Any:
    """The next message from a trusted sender, or None at the end."""
    header = stream.read(HEADER.size)
    return unpack(stream.read(HEADER.unpack(header)[0])) if header else None
