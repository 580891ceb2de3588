"""Python values to and from the text and bytes that the native module takes."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

Settings = list[tuple[str, str]]
Numbers = tuple[tuple[int, ...], bytes, int] | tuple[tuple[int, ...], list[str]]


def _text(value: object) -> str:
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..{value.stop}"
    if isinstance(value, (list, tuple)):
        return ",".join(_text(own).replace(",", ":") for own in value)
    return str(value)


def settings(**options: object) -> Settings:
    """Keyword arguments as the command line's options; None and False are left out."""
    given = options.items()
    return [(key.replace("_", "-"), _text(value)) for key, value in given if value is not None and value is not False]


def numbers(values: ArrayLike) -> Numbers:
    array = np.asarray(values)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "c":
        raise ValueError("the array is complex; pass its real part")
    if kind == "f":
        return array.shape, array.astype(np.float64).tobytes(), np.finfo(array.dtype).nmant + 1
    if kind in "bi" or (kind == "u" and size < 8):
        return array.shape, array.astype(np.int64).tobytes(), 0
    return array.shape, [str(int(value) if isinstance(value, bool) else value) for value in array.flat]


def integer(text: str) -> int:
    """Python limits int(str) to 4,300 digits, and counts of strategies can be longer."""
    return int(text) if len(text) < 600 else int(Decimal(text))


def fraction(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    return Fraction(integer(top), integer(bottom or "1"))
