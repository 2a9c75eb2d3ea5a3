"""A matrix that grows downwards and to the right."""

import numpy as np

from ._arrays import Floats


class Table:
    """Keeps spare room, so that a new row seldom moves the old ones. It takes over its first block without a copy."""

    def __init__(self) -> None:
        self._room: Floats = np.empty((0, 0))
        self.cells = self._room

    def grow(self, rows: Floats) -> None:
        """Append rows. If they are wider than the table, the earlier cells of the new columns are NaN."""
        old_height, old_width = self.cells.shape
        height, width = old_height + len(rows), rows.shape[1]
        if old_height == 0:
            self._room = self.cells = rows
            return
        room_height, room_width = self._room.shape
        if height > room_height or width > room_width:
            if width > room_width:
                room_width = width + width // 16
            self._room = np.full((height + height // 4 + 16, room_width), np.nan)
            self._room[:old_height, :old_width] = self.cells
        self.cells = self._room[:height, :width]
        self.cells[old_height:] = rows
