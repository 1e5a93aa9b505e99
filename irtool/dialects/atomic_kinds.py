"""The ways in which an atomic update or a parallel reduction combines two values."""

from irtool.ir.kinds import numbered

_NUMBERED = (
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
)
ATOMIC_KIND = numbered(_NUMBERED.split())
