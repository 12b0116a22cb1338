"""The zip archives that workbooks and jamovi files are."""

import io
from zipfile import ZipFile

from rocdesk.data.table import size


def opened(name: str, content: bytes) -> ZipFile:
    archive = ZipFile(io.BytesIO(content))
    size.check_bytes(name, sum(each.file_size for each in archive.infolist()), "unpacks to")
    return archive


def repacked(archive: ZipFile) -> bytes:
    """With plain headers: calamine refuses some that Excel accepts, such as unlike time stamps."""
    stream = io.BytesIO()
    parts = {each.filename.replace("\\", "/"): each for each in archive.infolist()}
    with ZipFile(stream, "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, archive.read(part))
    return stream.getvalue()
