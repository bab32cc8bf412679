"""How rare each stem is, in bits, in the language that uses it most.

The table ships with the package, so that no match depends on the other documents of a run.
`training/rarity.py` builds it.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE_PATH = Path(__file__).parent / "data" / "rarity.npz"
# Stems that share a slot take the rarity of the commoner, which errs towards no match.
SLOTS = 1 << 22
UNLISTED = 18


@cache
def rarities() -> NDArray[np.uint8]:
    """The table, to be indexed by `stem % SLOTS`."""
    with np.load(TABLE_PATH) as stored:
        table = np.full(SLOTS, UNLISTED, np.uint8)
        table[np.cumsum(stored["steps"])] = stored["bits"]
        return table
