"""Data that is too large to handle at once, in blocks of whole tasks that stay where they were made."""

import functools
import itertools
import operator
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

Block = TypeVar("Block", covariant=True)
Item = TypeVar("Item")
New = TypeVar("New")
Result = TypeVar("Result")

# NumPy lets go of the interpreter's lock. More threads gain little, and each holds a block's arrays.
THREADS = min(os.cpu_count() or 1, 8)


class Blocks(ABC, Generic[Block]):
    @abstractmethod
    def map(self, work: Callable[[Block], New]) -> "Blocks[New]":
        """New blocks, which are kept beside the old ones."""

    @abstractmethod
    def merged(
        self, work: Callable[[Block], Result], nothing: Result, merge: Callable[[Result, Result], Result]
    ) -> "Blocks[Result]":
        """What `total` gives, as one block. It may be large, since it does not reach the caller."""

    @abstractmethod
    def total(
        self,
        work: Callable[[Block], Result],
        nothing: Result,
        merge: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        """The blocks' results merged in any order, or `nothing` without blocks. It must be small.

        Only this one value reaches the caller, however many blocks there are.
        """


class LocalBlocks(Blocks[Item]):
    """Blocks that this process works on."""

    @abstractmethod
    def __iter__(self) -> Iterator[Item]: ...

    def merged(
        self, work: Callable[[Item], Result], nothing: Result, merge: Callable[[Result, Result], Result]
    ) -> Blocks[Result]:
        return MemoryBlocks([self.total(work, nothing, merge)])

    def total(
        self,
        work: Callable[[Item], Result],
        nothing: Result,
        merge: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        return functools.reduce(merge, in_threads(work, self), nothing)


class MemoryBlocks(LocalBlocks[Item]):
    """
    >>> MemoryBlocks([[1, 2], [3]]).map(max).total(float, 0.0)
    5.0
    """

    def __init__(self, blocks: Iterable[Item]) -> None:
        self._blocks = list(blocks)

    def map(self, work: Callable[[Item], New]) -> Blocks[New]:
        return MemoryBlocks(in_threads(work, self))

    def __iter__(self) -> Iterator[Item]:
        return iter(self._blocks)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Takes only as many items at a time as there are threads, since each may be large."""
    waiting = iter(items)
    with ThreadPoolExecutor(THREADS) as pool:
        while taken := list(itertools.islice(waiting, THREADS)):
            yield from pool.map(work, taken)
            del taken
