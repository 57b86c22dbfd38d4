"""Blocks that wait in temporary files, so that memory holds only those that are being worked on."""

import mmap
import os
import pickle
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .blocks import Blocks, Item, LocalBlocks, New, in_threads

# NumPy is slower on arrays that do not start at a multiple of their item's size.
ALIGNMENT = 64


class File:
    """It is removed when no block refers to it."""

    def __init__(self) -> None:
        handle, name = tempfile.mkstemp(prefix="aq_block_")
        os.close(handle)
        self.path = Path(name)
        weakref.finalize(self, self.path.unlink)

    def content(self) -> memoryview:
        with self.path.open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


class Piece(NamedTuple):
    file: File
    place: slice


# A block's arrays, and then the pickle that refers to them.
Stored = list[Piece]
# Pieces by the address and size of their memory.
Loaded = Mapping[tuple[int, int], Piece]


class DiskBlocks(LocalBlocks[Item]):
    """Their arrays are read-only.

    >>> DiskBlocks.of([2, 3], np.arange).map(lambda one: (one, one + 1)).total(np.sum, 0)
    np.int64(13)
    """

    def __init__(self, stored: Iterable[Stored]) -> None:
        self._stored = list(stored)

    @staticmethod
    def of(sources: Iterable[Item], make: Callable[[Item], New]) -> "DiskBlocks[New]":
        return DiskBlocks(in_threads(lambda source: _store(make(source), {}), sources))

    def map(self, work: Callable[[Item], New]) -> Blocks[New]:
        def mapped(stored: Stored) -> Stored:
            block, contents = _load(stored)
            return _store(work(block), dict(zip(map(_address, contents), stored, strict=True)))

        return DiskBlocks(in_threads(mapped, self._stored))

    def __iter__(self) -> Iterator[Item]:
        return (_load(stored)[0] for stored in self._stored)


def _address(content: memoryview) -> tuple[int, int]:
    return np.frombuffer(content, np.uint8).ctypes.data, content.nbytes


def _load(stored: Stored) -> tuple[Any, list[memoryview]]:
    files = {file: file.content() for file in {piece.file for piece in stored}}
    contents = [files[piece.file][piece.place] for piece in stored]
    return pickle.loads(contents[-1], buffers=contents[:-1]), contents


def _store(block: object, loaded: Loaded) -> Stored:
    """An array that a block takes over from the one before it is not written again."""
    arrays: list[pickle.PickleBuffer] = []
    pickled, file = pickle.dumps(block, protocol=5, buffer_callback=arrays.append), File()
    with file.path.open("wb") as output:

        def written(content: memoryview) -> Piece:
            start = output.seek(-output.tell() % ALIGNMENT, os.SEEK_CUR)
            return Piece(file, slice(start, start + output.write(content)))

        contents = [*(array.raw() for array in arrays), memoryview(pickled)]
        return [loaded.get(_address(content)) or written(content) for content in contents]
