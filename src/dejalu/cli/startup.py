"""Start-up work that a command can do without."""

import sys
from importlib import import_module

_BLAS = "scipy.linalg.cython_blas"


def load_numba() -> None:
    """Numba imports SciPy, where it is installed, only to see whether it has BLAS. That takes a
    sixth of a small check, and no kernel of ours uses BLAS."""
    if _BLAS in sys.modules:
        return
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        import_module("numba.np.arraymath")
    finally:
        del sys.modules[_BLAS]
