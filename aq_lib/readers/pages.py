"""Whether the pages of an API's answer are all there."""

from dataclasses import dataclass, field

from .platforms.export import Record, objects
from .sheet import folded

LISTS = frozenset(("data", "results", "items", "tasks", "rows", "records"))
TOTALS = ("totalitems", "totalcount", "numrowstotal", "total", "count")
NEXT = ("next", "nextcursor", "cursor", "nextpagetoken", "hasmore")
PLACES = ("page", "offset")


@dataclass
class Pages:
    """
    >>> pages = Pages()
    >>> for _ in range(2):
    ...     held = pages.add({"data": [{}, {}], "meta": {"page": "1", "totalItems": "6"}})
    >>> pages.n_held, pages.n_declared
    (2, 6)
    """

    n_declared: int = 0
    has_last: bool = False
    # By the page's number, so that a page saved twice counts once.
    sizes: dict[object, int] = field(default_factory=dict)

    @property
    def n_held(self) -> int:
        return sum(self.sizes.values())

    @property
    def lacks_last(self) -> bool:
        return bool(self.sizes) and not self.has_last

    def add(self, record: Record) -> list[Record]:
        """Gives what the record holds, if it is a page."""
        lists = [record[key] for key in LISTS.intersection(record) if isinstance(record[key], list)]
        if len(lists) != 1 or objects(lists[0]) != lists[0]:
            return []
        holders = [record, *objects([record.get("meta"), record.get("pagination")])]
        about = {folded(key): value for holder in holders for key, value in holder.items()}
        total = next((int(about[key]) for key in TOTALS if str(about.get(key)).isdecimal()), None)
        place = next((str(about[key]) for key in PLACES if key in about), None)
        self.sizes[len(self.sizes) if place is None else (total, place)] = len(lists[0])
        self.n_declared = max(self.n_declared, total or 0)
        self.has_last |= not any(about.get(key) for key in NEXT)
        return objects(lists[0])
