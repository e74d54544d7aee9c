"""Text with a label for every frame: one a line, or all on one line."""

import re

import numpy as np
from rapidfuzz.distance import Prefix

from harness import limits
from harness.files import read_text
from harness.inputs.cells import unquoted
from harness.inputs.decoding import EMPTY_CELL, Decoding, check_frames, empty_file
from harness.inputs.formats.rows import refuse_markup, word_pattern
from harness.inputs.headings import LABEL_HEADINGS
from harness.inputs.labels import TABLE_REMEDY, Labels, looks_like_a_row
from harness.problems import BadFile, quoted
from harness.scoring.segments import Segments

_HEADER = re.compile(r"#+ *Frame[- ]level recognition:? *#+", re.IGNORECASE)
_PREAMBLE = re.compile(r"(?:\s*(?:# |##)[^\n]*)*\s*")  # blank lines, and comments such as numpy.savetxt's header
_BLANK = -1
_WINDOW = 2 * limits.LABEL_CHARACTERS  # characters passed in one comparison


def read(path: str, decoding: Decoding) -> Segments:
    whole, source = read_text(path), decoding.source
    refuse_markup(whole)
    text, start = _frames_part(whole)
    if source.header:
        start = _below_header(text, start, decoding)
    if start >= len(text):
        raise empty_file()
    first_line = None
    if (first_end := text.find("\n", start)) >= 0:
        separator = "\n"
    else:
        first_line = text.count("\n", 0, start) + 1
        separator = source.separator or _separator(text[start : start + limits.LABEL_CHARACTERS], decoding.labels)
        if separator == " " and (decoding.labels.phrases or '"' in text):
            text, start, separator = _a_label_a_line(text[start:], decoding.labels), 0, "\n"
    if len(text) > 2 * limits.FRAMES:  # shorter text cannot hold too many
        check_frames(text.count(separator, start) + 1)
    segments = _find_runs(text + separator, start, separator, decoding, first_line)
    if first_end >= 0 and len(segments.ends) and "#" not in text[:start]:
        decoding.note_opening(unquoted(text[start:first_end]), stands_alone=segments.ends.item(0) == 1)
    return segments


def _frames_part(text: str) -> tuple[str, int]:
    """The text up to the last label, and where the first one starts."""
    start = 0
    if "#" in text and (header := _HEADER.search(text)):
        start = header.end()
        if text.find("#", start) >= 0:
            if _HEADER.search(text, start):
                raise BadFile("twice", "has the frame-level header twice. Keep one prediction in a file.")
            text = text[:start] + text[start:].partition("\n###")[0]
    preamble = _PREAMBLE.match(text, start)
    return text.rstrip(), preamble.end() if preamble else start


def _below_header(text: str, start: int, decoding: Decoding) -> int:
    line = text[start:].partition("\n")[0]
    heading = unquoted(line)
    if "#" in text[:start] and heading.casefold() not in LABEL_HEADINGS:
        return start  # the header was written as a comment
    if heading != "0" and decoding.labels.knows(heading):
        decoding.warn("header", f"`header: true` passed over {quoted(heading)}, a class. If it is a frame, remove it.")
    return len(text) - len(text[start + len(line) :].lstrip())


def _separator(beginning: str, labels: Labels) -> str:
    for separator in "\t;,":
        if separator in beginning and separator not in labels.characters:
            return separator
    return " "


def _a_label_a_line(line: str, labels: Labels) -> str:
    """Split a line at spaces although some names hold one, provided that it can be read in one way only."""
    words = word_pattern(labels.phrases).findall(line)
    names = {name.casefold() for name in labels.names}
    first_words = {name.partition(" ")[0] for name in names}
    for phrase in sorted(set(words)):
        parts = phrase.casefold().split(" ")
        if any(" ".join(parts[:cut]) in names and parts[cut] in first_words for cut in range(1, len(parts))):
            raise BadFile("spaces", f"{quoted(phrase)} may be one label or several. Write a label a line.")
    return "\n".join(words)


def _find_runs(text: str, position: int, separator: str, decoding: Decoding, only_line: int | None) -> Segments:
    """This loop is most of a run's time.

    A run ends where the text stops agreeing with a block of its first token repeated. Every character is compared,
    but in C, so Python takes a step a run and none a frame.
    """
    labels: list[int] = []
    ends: list[int] = []
    common_length, known = Prefix.similarity, decoding.tokens.setdefault(separator, {})
    frames, previous = 0, _BLANK
    find, size = text.find, len(text)
    while position < size:
        token = text[position : find(separator, position)]
        try:
            label, block, span, width = known[token]
        except KeyError:
            try:
                label, block, span, width = known[token] = _learn(token + separator, decoding.labels)
            except BadFile as fault:
                fault.line = only_line or text.count("\n", 0, position) + 1
                raise
            if token == '""':
                decoding.warn("blank", EMPTY_CELL)
        length = common_length(text[position : position + span], block)
        if length == span:
            while text.startswith(block, position + length):
                length += span
            length += common_length(text[position + length : position + length + span], block)
        count = length // width
        position += count * width
        if label != _BLANK:
            frames += count
            if label == previous:
                ends[-1] = frames
            else:
                labels.append(label)
                ends.append(frames)
                previous = label
    if decoding.labels.is_free and decoding.source.header is None and ends and ends[0] == 1:
        _refuse_header(decoding.labels.classes[labels[0]])
    return Segments(np.fromiter(labels, np.int64, len(ends)), np.fromiter(ends, np.int64, len(ends)))


def _learn(token: str, labels: Labels) -> tuple[int, str, int, int]:
    if len(token) > limits.LABEL_CHARACTERS:
        limit = f"the limit of {limits.LABEL_CHARACTERS} characters"
        raise BadFile("label", f"{quoted(token)} passes {limit} a label. Write a label a line, or all on one line.")
    label = unquoted(token)
    # Without a mapping nothing else would stop a table's rows from being scored as labels.
    if labels.is_free and looks_like_a_row(label) and token.strip()[0] != '"' and not labels.knows(label):
        remedy = f"{TABLE_REMEDY} If it is a label, list it in a `mapping`."
        raise BadFile("label", f"{quoted(label)} does not look like one label. {remedy}")
    block = token * (_WINDOW // len(token))
    return labels.index(label) if label else _BLANK, block, len(block), len(token)


def _refuse_header(first_label: str) -> None:
    if first_label.casefold() in LABEL_HEADINGS:
        remedy = "Set `header: true`; if it is a class, `header: false`."
        raise BadFile("header", f"its first line, {quoted(first_label)}, looks like a header. {remedy}")
