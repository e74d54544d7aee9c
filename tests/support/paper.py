"""Papers in four venues' templates, and what is found in their PDF."""

import re
import subprocess
from pathlib import Path

# By the benchmark's `paper`: a preamble, and the TeX files that it needs. TeX Live lacks the styles of CVPR and
# NeurIPS, so those are imitated: their page, their captions, and NeurIPS' \footnotesize, which is as large as \small.
TEMPLATES = {
    "cvpr": (
        r"""\documentclass[10pt,twocolumn,letterpaper]{article}\usepackage[font=small]{caption}
\setlength{\textwidth}{6.875in}\setlength{\columnsep}{0.375in}\setlength{\oddsidemargin}{-0.19in}
\setlength{\textheight}{8.875in}\setlength{\topmargin}{-0.5in}""",
        ["caption.sty"],
    ),
    "neurips": (
        r"""\documentclass[letterpaper]{article}\let\footnotesize\small
\setlength{\textwidth}{5.5in}\setlength{\oddsidemargin}{0.5in}\setlength{\textheight}{9in}\setlength{\topmargin}{-0.5in}""",
        [],
    ),
    "eccv": (r"\documentclass[runningheads]{llncs}", ["llncs.cls"]),
    "ieee": (r"\documentclass[conference]{IEEEtran}", ["IEEEtran.cls", "ptmr7t.tfm", "ptmrc7t.tfm"]),
}
# As in the venues' own styles, xcolor is there before the manual's line.
USES = (
    r"\pdfpagewidth=8.5in\pdfpageheight=11in\usepackage{xcolor}\usepackage{booktabs,graphicx,amssymb,xcolor,colortbl}"
)
FONTS = {
    "Computer Modern": (r"\renewcommand{\rmdefault}{cmr}", []),
    "Times": (r"\renewcommand{\rmdefault}{ptm}", ["ptmr7t.tfm", "utmr8a.pfb"]),
}
PACKAGES = ["booktabs.sty", "graphicx.sty", "amssymb.sty", "xcolor.sty", "colortbl.sty", "tcrm1000.tfm"]
FAULTS = r"Overfull.*|.*multiply.*|.*Float too large.*|.*undefined.*|Missing character.*|.*tas-harness Warning.*"


def typeset(pdflatex, files, font="Computer Modern", more="", venue="cvpr", preamble=""):
    """Compiles these files together, fails on all that an author would have to mend, and returns the log.

    Each citation prints as [88], the widest that a paper has. So one run is enough, unless `more` has a \\ref.
    """
    template, needed = TEMPLATES[venue]
    keys = {key for file in files for key in re.findall(r"\\cite\{(.*?)\}", Path(file).read_text(encoding="utf-8"))}
    Path("paper.aux").write_text("".join(rf"\bibcite{{{key}}}{{88}}" for key in keys))
    body = "".join(rf"\input{{{file}}}" for file in files) + more + r" Text.\clearpage"
    body += "".join(rf"\makeatletter\immediate\write\@auxout{{\string\bibcite{{{key}}}{{88}}}}" for key in keys)
    document = template + USES + FONTS[font][0] + preamble + rf"\begin{{document}}{body}\end{{document}}"
    for _ in range(2 if r"\ref" in more else 1):
        log = pdflatex(document, *PACKAGES, *needed, *FONTS[font][1])
    assert not (faults := re.findall(FAULTS, log)), faults
    return log


def text_of(program, *options):
    return subprocess.run([program("pdftotext"), *options, "paper.pdf", "-"], capture_output=True, text=True).stdout


def smallest_type(program):
    """In points, to a tenth."""
    command = [program("pdftohtml"), "-xml", "-zoom", "10", "-i", "-stdout", "paper.pdf"]
    listing = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    pages = re.findall(r'<page [^>]*width="(\d+)"', listing)
    return min(int(size) for size in re.findall(r'<fontspec [^>]*size="(\d+)"', listing)) * 612 / int(pages[0])
