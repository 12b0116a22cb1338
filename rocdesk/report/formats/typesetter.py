"""Runs Typst in a process of its own: it keeps tens of megabytes of every document for good.

It reads a JSON pair, the main file and a folder of further fonts, and writes the PDF.
"""

import json
import sys

import typst

if __name__ == "__main__":
    source, fonts = json.loads(sys.stdin.buffer.read())
    sys.stdout.buffer.write(typst.compile(source, format="pdf", font_paths=[fonts]))
