"""Parses an R file into rdata's tree of objects, with the gaps of that library filled."""

import bz2
import gzip
import io
import lzma
from dataclasses import replace
from typing import Any

import numpy as np
import rdata
from rdata.parser import RObject, RObjectType
from rdata.parser._parser import BYTECODE_SPECIAL_SET, parse_r_object_info
from rdata.parser._xdr import ParserXDR

from rocdesk.data.table import size
from rocdesk.errors import InputError

_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
# Types as R's serialize.c numbers them.
_BARE_MARKERS = (250, 252)  # the base namespace, and an unbound value
_NAMED_ENVIRONMENTS = (247, 248)  # a persistent one, and a package
_NOTHING = RObject(parse_r_object_info(RObjectType.NILVALUE.value), None, attributes=None)


def _whole_sequence(state: Any) -> tuple[Any, Any]:
    """rdata 1.1 stops a falling sequence, such as 5:1, two short."""
    length, start, step = map(int, state.value)
    return parse_r_object_info(RObjectType.INT.value), start + step * np.arange(length)


def _numbers_as_text(state: Any) -> tuple[Any, Any]:
    """What as.character has yet to convert. R gives 15 digits, and keeps NA."""
    numbers = np.ma.filled(np.ma.asarray(state.value[0].value).astype(float), np.nan)
    letters = parse_r_object_info(RObjectType.CHAR.value)
    texts = (None if np.isnan(number) else f"{number:.15g}".encode() for number in numbers)
    cells = [RObject(letters, text, attributes=None) for text in texts]
    return parse_r_object_info(RObjectType.STR.value), cells


_COMPACT_FORMS = {
    **rdata.parser.DEFAULT_ALTREP_MAP,
    b"compact_intseq": _whole_sequence,
    b"deferred_string": _numbers_as_text,
    b"wrap_list": rdata.parser.DEFAULT_ALTREP_MAP[b"wrap_real"],
}


class _Parser(ParserXDR):
    """Steps over what rdata has no rule for. Fitted models and plots are full of it."""

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None
    ) -> Any:
        references = [] if reference_list is None else reference_list
        if info_int == RObjectType.ATTRLIST.value:  # laid out as ATTRLANG is, which rdata knows
            info_int = RObjectType.ATTRLANG.value
        if info_int is not None and RObjectType(info_int) in BYTECODE_SPECIAL_SET:
            return super().parse_R_object(references, bytecode_rep_list, info_int)
        start = self.file.tell()
        flags = int.from_bytes(self.file.read(4))
        kind = flags & 0xFF
        if kind in _BARE_MARKERS:
            return _NOTHING
        if kind in _NAMED_ENVIRONMENTS:
            self.parse_int()
            self._parse_vector_value(references)
            references.append(_NOTHING)
            return _NOTHING
        if kind in (RObjectType.RAW.value, RObjectType.WEAKREF.value):
            skipped = replace(_NOTHING, info=parse_r_object_info(flags))
            if kind == RObjectType.RAW.value:
                self.parse_string(self.parse_int())
            else:
                references.append(skipped)
            if skipped.info.attributes:
                self.parse_R_object(references)
            return skipped
        self.file.seek(start)
        # A function within byte code has a list of repeats of its own; rdata passes the outer one.
        return super().parse_R_object(references)


def _unpacked(name: str, content: bytes) -> bytes:
    for magic, packer in _PACKERS.items():
        if content.startswith(magic):
            with packer.open(io.BytesIO(content)) as stream:
                content = stream.read(size.MOST_BYTES + 1)
            size.check_bytes(name, len(content), "unpacks to")
    if content.startswith(b"\x28\xb5\x2f\xfd"):
        raise InputError(f'{name} is compressed by zstd. Save it with compress = "gzip".')
    return content


def parse(name: str, content: bytes) -> Any:
    content = _unpacked(name, content)
    is_workspace = content.startswith(b"RD")
    stream = memoryview(content)[5 if is_workspace else 0 :]
    try:
        if stream[:2] != b"X\n":  # saved as text, or in the machine's own byte order
            extension = ".rda" if is_workspace else ".rds"
            return rdata.parser.parse_data(
                content, altrep_constructor_dict=_COMPACT_FORMS, extension=extension
            )
        parser = _Parser(stream[2:], expand_altrep=True, altrep_constructor_dict=_COMPACT_FORMS)
        parsed = parser.parse_all()
    except (KeyError, NotImplementedError) as error:
        raise InputError(
            f"{name} holds something that rocdesk cannot read ({error}). If it opens in R, save "
            "the data frame alone, with saveRDS(data, file, version = 2)."
        ) from None
    parser.check_complete()
    return parsed
