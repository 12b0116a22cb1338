"""SciPy's special functions, callable from kernels.

Each is bound to a symbol's name rather than to its address, so that its callers can be cached.
"""

import ctypes
import re
from collections.abc import Callable

from llvmlite import binding  # type: ignore[import-untyped]
from numba import types
from numba.extending import get_cython_function_address
from scipy.special import cython_special

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)


def _bound(name: str, arguments: int) -> Callable[..., float]:
    """The double-precision variant. Callers add a last argument of 0, which Cython requires."""
    signature = f"double ({'double, ' * arguments}int __pyx_skip_dispatch)".encode()
    (export,) = (
        key
        for key, capsule in cython_special.__pyx_capi__.items()
        if re.fullmatch(rf"(__pyx_fuse_[\d_]+)?{name}", key) and _capsule_name(capsule) == signature
    )
    symbol = f"rocdesk_{name}"
    binding.add_symbol(symbol, get_cython_function_address(cython_special.__name__, export))
    return types.ExternalFunction(symbol, types.float64(*[types.float64] * arguments, types.intc))


betainc = _bound("betainc", 3)
betaincc = _bound("betaincc", 3)
gammainc = _bound("gammainc", 2)
gammaincc = _bound("gammaincc", 2)
gammaincinv = _bound("gammaincinv", 2)
log_ndtr = _bound("log_ndtr", 1)
ndtri = _bound("ndtri", 1)
ndtri_exp = _bound("ndtri_exp", 1)
