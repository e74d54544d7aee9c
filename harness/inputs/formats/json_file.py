"""JSON files: one value in a .json file, or a value a line in a .jsonl file."""

import json
import re
from collections import Counter
from typing import Any

import numpy as np

from harness import limits
from harness.config.source import Layout
from harness.errors import BadFile
from harness.files import read_text
from harness.inputs.formats.content import Document, check_row_count, empty_file

_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def read_json(path: str, layout: Layout) -> Document:
    text = read_text(path, limits.JSON_BYTES)
    _check_depth(text)
    return Document(_parse(text))


def read_json_lines(path: str, layout: Layout) -> Document:
    text = read_text(path, limits.JSON_BYTES)
    check_row_count(text.count("\n"))
    _check_depth(text)
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if not lines:
        raise empty_file()
    return Document([_parse(line, number) for number, line in lines.items()], list(lines))


def _check_depth(text: str) -> None:
    """Count the open brackets outside strings, without parsing."""
    marks = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NO_STRUCTURE).replace(b'""', b"")
    brackets = np.frombuffer(re.sub(rb'"[^"]*(?:"|$)', b"", marks), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    if np.cumsum(steps, dtype=np.int32).max(initial=0) > limits.JSON_DEPTH:
        raise BadFile("size", f"is nested deeper than the limit of {limits.JSON_DEPTH}. Flatten it.")


def _parse(text: str, line: int | None = None) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        remedy = (
            "Write a value a line, or end its name with .json." if line else "Write it again, whole, with json.dump."
        )
        if error.msg == "Extra data" and not line:
            remedy = "If it has an object a line, end its name with .jsonl."
        text = f"is not valid JSON: {error.msg}, at character {error.colno}. {remedy}"
        raise BadFile("json", text, line or error.lineno) from None
    except (ValueError, RecursionError):
        raise BadFile("json", "holds a number or a nesting that is thousands of characters long.", line) from None
    except BadFile as fault:
        raise BadFile(fault.kind, fault.text, line) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise BadFile(
            "json", f"has the key {json.dumps(key[:60])} twice in one object, so one would be lost. Keep one."
        )
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object)
