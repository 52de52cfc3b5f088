"""Names for the kinds of array that are passed around."""

from typing import Any

from numpy.typing import NDArray

Picture = NDArray[Any]  # rows x columns, then blue, green, red (and alpha), 0 to 255
Array = NDArray[Any]
