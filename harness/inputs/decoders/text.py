"""Text with a label for every frame: one a line, or all on one line."""

import re

import numpy as np
from rapidfuzz.distance import Prefix

from harness import limits
from harness.errors import BadFile
from harness.inputs.cells import unquoted
from harness.inputs.decoded import Context, Decoded, FirstLine, check_frames, empty_file
from harness.inputs.formats.content import TabbedText
from harness.inputs.labels import TABLE_REMEDY, Labels, looks_like_a_row
from harness.inputs.table.header import below_declared_header, refuse_undeclared_header
from harness.inputs.table.rows import refuse_markup, word_pattern
from harness.inputs.table.text_rows import NOT_JSON
from harness.scoring.segments import Segments
from harness.wording import quoted

EMPTY_CELL = 'empty cells ("") were skipped as blank lines. If they stand for frames, write a label in them.'
_USUAL_HEADER = "### Frame level recognition: ###\n"
_HEADER = re.compile(r"#+ *Frame[- ]level recognition:? *#+", re.IGNORECASE)
_PREAMBLE = re.compile(r"(?:\s*(?:# |##)[^\n]*)*\s*")  # blank lines, and comments such as numpy.savetxt's header
_BLANK = -1
_WINDOW = 1200  # characters passed in one comparison


def decode_text(whole: str, context: Context) -> Decoded:
    source = context.source
    if source.rows:
        raise BadFile("rows", NOT_JSON)
    text, start = _frames_part(whole)
    if source.header:
        start = below_declared_header(text, start, context)
    if start >= len(text):
        raise empty_file()
    first_line = None
    if (first_end := text.find("\n", start)) >= 0:
        separator = "\n"
    else:
        first_line = text.count("\n", 0, start) + 1
        separator = "\t" if isinstance(whole, TabbedText) else source.separator or ""
        separator = separator or _separator(text[start : start + limits.LABEL_CHARACTERS + 3], context.labels)
        if separator == " " and (context.labels.phrases or '"' in text):
            text, start, separator = _a_label_a_line(text[start:], context.labels), 0, "\n"
    if len(text) > limits.FRAMES:  # shorter text cannot hold too many
        check_frames(text.count(separator, start) + 1)
    segments = _find_runs(text + separator, start, separator, context, first_line)
    if not len(segments.ends):
        raise empty_file()
    if context.labels.is_free and source.header is None and segments.ends[0] == 1:
        refuse_undeclared_header(context.labels.classes[segments.labels[0]])
    if first_end < 0 or source.header is not None or "#" in text[:start]:
        return Decoded(segments)
    return Decoded(segments, (), FirstLine(unquoted(text[start:first_end]), segments.ends.item(0) == 1))


def _frames_part(text: str) -> tuple[str, int]:
    """The text up to the last label, and where the first one starts."""
    start = len(_USUAL_HEADER)
    if text.startswith(_USUAL_HEADER) and text[start : start + 1].isalnum() and text.find("#", start) < 0:
        return text.rstrip(), start  # a short cut for the commonest file
    refuse_markup(text)
    start = 0
    if "#" in text and (header := _HEADER.search(text)):
        start = header.end()
        if text.find("#", start) >= 0:
            if _HEADER.search(text, start):
                raise BadFile("twice", "has the frame-level header twice. Keep one prediction in a file.")
            text = text[:start] + text[start:].partition("\n###")[0]
    preamble = _PREAMBLE.match(text, start)
    return text.rstrip(), preamble.end() if preamble else start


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


def _find_runs(text: str, position: int, separator: str, context: Context, only_line: int | None) -> Segments:
    """This loop is most of a run's time.

    A run ends where the text stops agreeing with a block of its first token repeated. Every character is compared,
    but in C, so Python takes a step a run and none a frame.
    """
    labels: list[int] = []
    ends: list[int] = []
    common_length, known = Prefix.similarity, context.labels.learnt[separator]
    frames, previous = 0, _BLANK
    find, starts_with, size = text.find, text.startswith, len(text)
    while position < size:
        token = text[position : find(separator, position)]
        try:
            label, block, span, width = known[token]
        except KeyError:
            try:
                label, block, span, width = known[token] = _learn(token + separator, context.labels)
            except BadFile as fault:
                fault.line = only_line or text.count("\n", 0, position) + 1
                raise
            if token == '""':
                context.warn("blank", EMPTY_CELL)
        length = common_length(text[position : position + span], block)
        if length == span:
            while starts_with(block, position + length):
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
    return Segments(np.fromiter(labels, np.int64, len(ends)), np.fromiter(ends, np.int64, len(ends)))


def _learn(token: str, labels: Labels) -> tuple[int, str, int, int]:
    label = unquoted(token)
    if len(label) > limits.LABEL_CHARACTERS:
        limit = f"the limit of {limits.LABEL_CHARACTERS} characters"
        raise BadFile("label", f"{quoted(token)} passes {limit} a label. Write a label a line, or all on one line.")
    # Without a mapping nothing else would stop a table's rows from being scored as labels.
    if labels.is_free and looks_like_a_row(label) and token.strip()[0] != '"' and not labels.knows(label):
        remedy = f"{TABLE_REMEDY} If it is a label, list it in a `mapping`."
        raise BadFile("label", f"{quoted(label)} does not look like one label. {remedy}")
    block = token * (_WINDOW // len(token) or 1)
    return labels.index(label) if label else _BLANK, block, len(block), len(token)
