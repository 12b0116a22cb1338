"""Runs Typst in a process of its own: it keeps tens of megabytes of every document for good.

It reads a JSON list: the main file, a folder of further fonts, and a resolution. Without the last
it writes the PDF, and with it a line of Base64 for the PNG file of each page.
"""

import base64
import json
import sys

import typst

if __name__ == "__main__":
    source, fonts, dpi = json.loads(sys.stdin.buffer.read())
    if dpi is None:
        sys.stdout.buffer.write(typst.compile(source, format="pdf", font_paths=[fonts]))
    else:
        pages = typst.compile(source, format="png", ppi=dpi, font_paths=[fonts])
        for page in pages if isinstance(pages, list) else [pages]:
            sys.stdout.buffer.write(base64.b64encode(page) + b"\n")
