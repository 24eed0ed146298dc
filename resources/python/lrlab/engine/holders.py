"""Places that hold a script's values but have no names for them, as mappings of one name."""

import operator
from collections import deque
from collections.abc import Iterator, MutableMapping
from itertools import chain
from types import CellType
from typing import Any

Container = list[Any] | dict[Any, Any] | set[Any] | deque[Any]


class Items(tuple[Any, ...]):
    """What a container had at one moment; of a dict, keys and values in turn."""

    def pairs(self) -> Iterator[tuple[Any, Any]]:
        return zip(self[::2], self[1::2], strict=True)


class _OneName(MutableMapping[str, Any]):
    def __init__(self, name: str) -> None:
        self._name = name

    def __iter__(self) -> Iterator[str]:
        return iter([self._name])

    def __len__(self) -> int:
        return 1


class Cell(_OneName):
    """A variable of a closure."""

    def __init__(self, name: str, cell: CellType) -> None:
        super().__init__(name)
        self._cell = cell

    def __getitem__(self, key: str) -> Any:
        try:
            return self._cell.cell_contents
        except ValueError:
            raise KeyError(key) from None

    def __setitem__(self, key: str, value: Any) -> None:
        self._cell.cell_contents = value

    def __delitem__(self, key: str) -> None:
        del self._cell.cell_contents


def items_of(container: Container | tuple[Any, ...]) -> Items:
    return Items(chain.from_iterable(container.items()) if isinstance(container, dict) else container)


def refill(container: Container, items: Items) -> None:
    container.clear()
    if isinstance(container, dict):
        for key, value in items.pairs():
            container[key] = value
    elif isinstance(container, set):
        container.update(items)
    else:
        container.extend(items)


class Contents(_OneName):
    """A container's items. They are the same object for as long as it has the ones that it had at first."""

    def __init__(self, name: str, container: Container) -> None:
        super().__init__(name)
        self._container, self._first = container, items_of(container)

    def __getitem__(self, key: str) -> Items:
        now = items_of(self._container)
        is_same = len(now) == len(self._first) and all(map(operator.is_, now, self._first))
        return self._first if is_same else now

    def __setitem__(self, key: str, value: Items) -> None:
        refill(self._container, value)

    def __delitem__(self, key: str) -> None:
        self._container.clear()
