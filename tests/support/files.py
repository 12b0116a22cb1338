"""Small data files, written here in each format, and the study that most of them hold."""

import gzip
import json
import struct
import zipfile

import numpy as np
import pytest
import xlsxwriter

from rocdesk.data.subjects import subjects
from tests.support.analyses import analyse

# By hand: of the 36 pairs, the case is the higher in 32.
CONTROLS, CASES, AUC = [1.2, 2.0, 2.6, 3.1, 3.5, 4.4], [3.0, 4.1, 5.2, 6.3, 7.7, 9.0], 8 / 9
X, D = [*CONTROLS, *CASES], [0] * 6 + [1] * 6
ROWS = [list(row) for row in zip(X, D, strict=True)]


def outcome(dataset, marker="x", status="d", **values):
    """The empirical AUC, and the numbers of controls, cases and excluded subjects."""
    result = analyse("empirical", subjects(dataset), marker=marker, status=status, **values)
    return pytest.approx(result.estimates["auc"].estimate), *list(result.n.values())[:3]


def sheet_file(path, rows, merged=(), percentages=(), number_format="0%"):
    """`merged` are ranges, and `percentages` cells, by rows and columns from 0."""
    with xlsxwriter.Workbook(path) as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": number_format})
        for span in merged:
            sheet.merge_range(*span, "")
        for top, row in enumerate(rows):
            for left, value in enumerate(row):
                sheet.write(top, left, value, percent if (top, left) in percentages else None)
    return path


def _integers(*values):
    return struct.pack(f">{len(values)}i", *values)


def _r_text(text):
    if text is None:
        return _integers(9, -1)
    encoded = text if isinstance(text, bytes) else text.encode()
    return _integers(9, len(encoded)) + encoded


def _r_symbol(name):
    return _integers(1) + _r_text(name)


def r_chain(**objects):
    """R's serialisation, as "R Internals", section 1.8, describes it."""
    links = (_integers(0x402) + _r_symbol(name) + value for name, value in objects.items())
    return b"".join(links) + _integers(254)


def r_vector(kind, values, **attributes):
    """`kind` is R's name for the type. The values of a list are already serialised."""
    number, pack = {
        "integer": (13, _integers),
        "double": (14, lambda value: struct.pack(">d", value)),
        "bits": (14, lambda value: struct.pack(">q", value)),
        "complex": (15, lambda value: struct.pack(">2d", value, 1)),
        "character": (16, _r_text),
        "list": (19, bytes),
        "raw": (24, lambda value: bytes([value])),
    }[kind]
    head = _integers(number | (0x300 if attributes else 0), len(values))
    given = {
        name.rstrip("_"): value if isinstance(value, bytes) else r_vector("character", value)
        for name, value in attributes.items()
    }
    return head + b"".join(map(pack, values)) + (r_chain(**given) if given else b"")


def r_sequence(length, start, step):
    """The compact form in which R keeps start:end."""
    parts = (_r_symbol("compact_intseq"), _r_symbol("base"), r_vector("integer", [13]))
    about = b"".join(_integers(2) + part for part in parts) + _integers(254)
    return _integers(238) + about + r_vector("double", [length, start, step]) + _integers(254)


def r_frame(**columns):
    return r_vector("list", list(columns.values()), names=list(columns), class_=["data.frame"])


def r_file(path, content):
    head = b"X\n" + _integers(3, 0x40300, 0x30500, 5) + b"UTF-8"
    path.write_bytes(gzip.compress((b"" if path.suffix == ".rds" else b"RDX3\n") + head + content))
    return path


def jamovi_file(path, columns, labels, strings=b"", **facts):
    """`columns` are pairs of a field's description and its stored values."""
    facts |= {"rowCount": len(columns[0][1]), "fields": [field for field, _ in columns]}
    stored = (
        np.array(values, "<f8" if field["type"] == "number" else "<i4").tobytes()
        for field, values in columns
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("metadata.json", json.dumps({"dataSet": facts}))
        archive.writestr("xdata.json", json.dumps({k: {"labels": v} for k, v in labels.items()}))
        archive.writestr("data.bin", b"".join(stored))
        archive.writestr("strings.bin", strings)
    return path
