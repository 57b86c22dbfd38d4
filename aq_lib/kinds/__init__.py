"""The kinds of answer. Each is a module or a package here that implements `Kind`."""

from collections.abc import Mapping

from .boxes import Boxes
from .choice import Choice
from .kind import Kind
from .multi_select import MultiSelect
from .pairwise import Pairwise
from .ranking import Ranking
from .rating import Rating
from .spans import Spans
from .text import Text

KINDS: Mapping[str, Kind] = {
    kind.name: kind
    for kind in (Choice(), Rating(), MultiSelect(), Pairwise(), Spans(), Ranking(), Boxes(), Text())
}
