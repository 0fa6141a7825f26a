"""What one expression or text may use up while it is worked out."""

import time
from collections.abc import Iterable, Iterator

from jinja2.runtime import Context

CPU_SECONDS = 1
MOST_CHARACTERS = 5_000_000
MOST_VALUES = 1_000_000
CHARACTERS_IN_A_VALUE = 50


class Allowance(Context):
    """Jinja's context for one run. The clock is first read at a loop, a filter or a call, and most runs have none."""

    _deadline = 0.0
    _characters = 0

    def check_time(self) -> None:
        now = time.thread_time()
        if not self._deadline:
            self._deadline = now + CPU_SECONDS
        elif now > self._deadline:
            raise ValueError(f"this takes over {CPU_SECONDS} second to work out. Use fewer loops or shorter lists")

    def timed[T](self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.check_time()
            yield item

    def spend(self, characters: int) -> None:
        """Count text, before it is built wherever its length can be foreseen."""
        if characters > 0:
            self._characters += characters
            if self._characters > MOST_CHARACTERS:
                raise ValueError(f"this builds over {MOST_CHARACTERS:,} characters of text. Use less of the data")

    def check_size(self, value: object, copies: int = 1) -> None:
        """A list that holds one thing many times is cheap to make, so it is sized as it would be written out."""
        self.check_time()
        size, waiting = 0, [value]
        while waiting:
            item = waiting.pop()
            if isinstance(item, str):
                size += len(item) // CHARACTERS_IN_A_VALUE
            elif isinstance(item, (list, tuple, dict)):
                size += len(item)
                waiting += item.values() if isinstance(item, dict) else item
            if size * copies > MOST_VALUES:
                raise ValueError(f"this builds a list or map of over {MOST_VALUES:,} values. Use less of the data")
