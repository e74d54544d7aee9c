"""Text with a label for every frame: one a line, or all on one line."""

import re

import numpy as np
from rapidfuzz.distance import Prefix

from harness import limits
from harness.errors import BadFile
from harness.inputs.cells import unquoted
from harness.inputs.decoders.decoded import Context, Decoded, with_first_line
from harness.inputs.formats.content import TabbedText, check_frames, empty_file
from harness.inputs.headings import LABEL_HEADINGS
from harness.inputs.labels import TABLE_REMEDY, Labels, looks_like_a_row
from harness.inputs.table import NOT_JSON
from harness.inputs.table.header import SAY_WHICH
from harness.inputs.table.rows import refuse_markup, word_pattern
from harness.scoring.segments import Segments
from harness.wording import quoted

_USUAL_HEADER = "### Frame level recognition: ###\n"
_HEADER = re.compile(r"#+ *Frame[- ]level recognition:? *#+", re.IGNORECASE)
_PREAMBLE = re.compile(r"(?:\s*(?:# |##)[^\n]*)*\s*")  # blank lines, and comments such as numpy.savetxt's header
_BLANK = -1
_WINDOW = 1200  # characters passed in one comparison


def empty_cell(line: int | None = None) -> BadFile:
    return BadFile("label", 'has an empty cell (""), as pandas writes for a missing label. Give every frame one.', line)


def decode_text(whole: str, context: Context) -> Decoded:
    source, labels = context.source, context.labels
    if source.rows:
        raise BadFile("rows", NOT_JSON)
    text, start = _frames_part(whole)
    if source.header:
        start = _below_header(text, start)
    if start >= len(text):
        raise empty_file()
    first_end, only_line, separator = text.find("\n", start), None, "\n"
    if first_end < 0:
        only_line = text.count("\n", 0, start) + 1
        separator = "\t" if isinstance(whole, TabbedText) else source.separator or _separator(text, start, labels)
        if separator == " " and (labels.phrases or '"' in text):
            text, start, separator = _a_label_a_line(text[start:], labels), 0, "\n"
    if len(text) > limits.FRAMES:  # shorter text cannot hold too many
        check_frames(text.count(separator, start) + 1)
    segments = _find_runs(text + separator, start, separator, labels, only_line)
    if not len(segments.ends):
        raise empty_file()
    if only_line or "#" in text[:start]:
        return Decoded(segments)
    decoded = with_first_line(segments, unquoted(text[start:first_end]), source)
    if labels.accepts_any_label and (decoded.possible_header or "").casefold() in LABEL_HEADINGS:
        raise BadFile("header", f"its first line, {quoted(decoded.possible_header)}, may be a header. {SAY_WHICH}")
    return decoded


def _below_header(text: str, start: int) -> int:
    """Return where the labels start under `header: true`. `start` is below any comments."""
    line, _, rest = text[start:].partition("\n")
    heading, rest = unquoted(line), rest.lstrip()
    if "#" in text[:start] and heading.casefold() not in LABEL_HEADINGS:
        return start  # the header was written as a comment
    if heading != "0" and heading == unquoted(rest.partition("\n")[0]):
        raise BadFile("header", f"`header: true` would skip {quoted(heading)}, which is a frame. Remove the key.", 1)
    return len(text) - len(rest)


def _frames_part(text: str) -> tuple[str, int]:
    """Return the text up to the last label, and where the first one starts."""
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


def _separator(line: str, start: int, labels: Labels) -> str:
    """Return the mark that parts the labels of one line: the first that follows a label, and is in no class's name."""
    beginning = line[start : start + limits.LABEL_CHARACTERS + 3]
    return next((mark for mark in "\t;,|" if mark in beginning and mark not in labels.characters), " ")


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


def _find_runs(text: str, position: int, separator: str, labels: Labels, only_line: int | None) -> Segments:
    """Find the segments. This loop is most of a run's time.

    A run ends where the text stops agreeing with a block of its first token repeated. Every character is compared,
    but in C, so Python takes a step a run and none a frame.
    """
    classes: list[int] = []
    ends: list[int] = []
    common_length, known = Prefix.similarity, labels.caches[separator]
    frames, previous = 0, _BLANK
    find, starts_with, size = text.find, text.startswith, len(text)
    while position < size:
        token = text[position : find(separator, position)]
        try:
            label, block, span, width = known[token]
        except KeyError:
            try:
                label, block, span, width = known[token] = _read_token(token, separator, labels)
            except BadFile as fault:
                fault.line = only_line or text.count("\n", 0, position) + 1
                raise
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
                classes.append(label)
                ends.append(frames)
                previous = label
    return Segments(np.fromiter(classes, np.int64, len(ends)), np.fromiter(ends, np.int64, len(ends)))


def _read_token(token: str, separator: str, labels: Labels) -> tuple[int, str, int, int]:
    """Return a token's class, a block of it repeated, and the lengths of that block and of one repeat."""
    label = unquoted(token)
    if token.strip() == '""':
        raise empty_cell()
    if len(label) > limits.LABEL_CHARACTERS:
        limit = f"the limit of {limits.LABEL_CHARACTERS} characters"
        raise BadFile("label", f"{quoted(token)} passes {limit} a label. Write a label a line, or all on one line.")
    # Without a mapping nothing else would stop a table's rows from being scored as labels.
    if labels.accepts_any_label and looks_like_a_row(label) and token.strip()[0] != '"' and not labels.is_known(label):
        remedy = f"{TABLE_REMEDY} If it is a label, list it in a `mapping`."
        raise BadFile("label", f"{quoted(label)} does not look like one label. {remedy}")
    repeat = token + separator
    block = repeat * (_WINDOW // len(repeat) or 1)
    return labels.class_of_label(label) if label else _BLANK, block, len(block), len(repeat)
