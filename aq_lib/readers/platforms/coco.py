"""COCO's JSON. It names nobody, so each file is one rater's."""

from collections.abc import Iterator
from typing import Any

from ...records import grouped
from ...vocabulary.text import NOTHING
from .export import Export, Record, at, file_workers, objects

NAME = "COCO"
rewrites = file_workers


def recognises(record: Record) -> bool:
    return all(isinstance(record.get(key), list) for key in ("images", "annotations", "categories"))


def rows(record: Record, export: Export) -> Iterator[Record]:
    """Each file numbers its pictures and labels in its own way, so both go by their names."""
    names = {each["id"]: each["name"] for each in objects(record["categories"])}
    drawn = grouped(objects(record["annotations"]), lambda each: each["image_id"])
    export.asked_by_file[export.file].add("boxes")
    for image in objects(record["images"]):
        shapes = [_shape(each, names) for each in drawn.pop(image["id"], [])]
        ids = {"task_id": image.get("file_name", image["id"]), "worker_id": str(export.file)}
        export.shared.counts["answers"] += 1
        yield ids | export.answers({"boxes": (shapes or NOTHING, "boxes")})
    export.shared.counts["missing_answers"] += len(drawn)


def _shape(drawn: Record, names: dict[Any, Any]) -> Record:
    """A polygon or a mask has a `bbox` too, which nobody drew. Some tools write a box as its four corners."""
    outline = drawn.get("segmentation")
    if isinstance(outline, dict) and outline:
        return {"mask": True}
    if outline and (
        len(outline) > 1 or any(len(set(map(float, outline[0][axis::2]))) > 2 for axis in (0, 1))
    ):
        return {"polygon": True}
    box = dict(zip(("left", "top", "width", "height"), drawn.get("bbox") or (), strict=False))
    label = names.get(drawn.get("category_id"), drawn.get("category_id"))
    return box | {"label": label, "rotation": at(drawn, "attributes", "rotation")}
