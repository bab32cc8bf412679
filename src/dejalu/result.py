from typing import Literal
Kind = Literal["verbatim", "edited", "reworded", "summarised", "translated"]
