"""CVAT's XML for images. A picture's rater is its job's assignee, or else the file."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ...vocabulary.text import NOTHING
from ..sheet import ReadError
from .export import Export, Record, file_workers

NAME = "CVAT"
SHAPES = ("box", "polygon", "mask")
rewrites = file_workers


def records_in(path: Path) -> Iterator[Record]:
    """One for each picture."""
    try:
        root = ElementTree.fromstring(path.read_text(encoding="utf-8").lstrip())
    except ElementTree.ParseError as error:
        raise ReadError(f"is not valid XML: {error}.") from error
    if root.tag != "annotations" or root.find("image") is None:
        raise ReadError('is XML, but holds no pictures from CVAT. Export the job as "CVAT for images".')
    for image in root.iter("image"):
        shapes = [(each.tag, each.attrib) for each in image]
        yield {
            "aq.cvat": shapes,
            "name": image.get("name"),
            "assignee": root.findtext("meta/job/assignee/username"),
        }


def recognises(record: Record) -> bool:
    return "aq.cvat" in record


def rows(record: Record, export: Export) -> Iterator[Record]:
    export.parts.update(tag for tag, _ in record["aq.cvat"] if tag not in SHAPES)
    export.asked_by_file[export.file].add("boxes")
    shapes = [own if tag == "box" else {tag: True} for tag, own in record["aq.cvat"] if tag in SHAPES]
    ids = {"task_id": record["name"], "worker_id": record["assignee"] or str(export.file)}
    yield ids | export.answers({"boxes": (shapes or NOTHING, "boxes")})
