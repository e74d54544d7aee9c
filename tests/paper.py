"""A two-column paper, 6.875 inches wide, and what is found in its PDF."""

import re
import subprocess
from pathlib import Path

PREAMBLE = r"""\documentclass[10pt,twocolumn,letterpaper]{article}
\usepackage{booktabs,graphicx,amssymb}\usepackage[table]{xcolor}
\setlength{\textwidth}{6.875in}\setlength{\columnsep}{0.375in}\setlength{\oddsidemargin}{-0.19in}
\setlength{\textheight}{8.875in}\setlength{\topmargin}{-0.5in}
"""
FONTS = {"Computer Modern": ("", []), "Times": (r"\renewcommand{\rmdefault}{ptm}", ["ptmr7t.tfm", "utmr8a.pfb"])}
PACKAGES = ["booktabs.sty", "graphicx.sty", "amssymb.sty", "xcolor.sty", "colortbl.sty", "tcrm1000.tfm"]


def typeset(pdflatex, files, font="Computer Modern", more=""):
    """Compiles these files together, and fails on all that an author would have to mend."""
    keys = {key for file in files for key in re.findall(r"\\cite\{(.*?)\}", Path(file).read_text(encoding="utf-8"))}
    references = "".join(rf"\bibitem{{{key}}}-" for key in sorted(keys))
    body = "".join(rf"\input{{{file}}}" for file in files) + more + r" Text.\clearpage"
    body += rf"\begin{{thebibliography}}{{99}}{references}\end{{thebibliography}}" if keys else ""
    command, needed = FONTS[font]
    for _ in range(2):
        log = pdflatex(PREAMBLE + command + rf"\begin{{document}}{body}\end{{document}}", *PACKAGES, *needed)
    assert re.findall(r"Overfull.*|.*multiply.*|.*Float too large.*|.*undefined.*|Missing character.*", log) == []


def text_of(program, *options):
    return subprocess.run([program("pdftotext"), *options, "paper.pdf", "-"], capture_output=True, text=True).stdout


def smallest_type(program):
    """In points, to a tenth."""
    command = [program("pdftohtml"), "-xml", "-zoom", "10", "-i", "-stdout", "paper.pdf"]
    listing = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    pages = re.findall(r'<page [^>]*width="(\d+)"', listing)
    return min(int(size) for size in re.findall(r'<fontspec [^>]*size="(\d+)"', listing)) * 612 / int(pages[0])
