"""Where the benchmarks find the command, the workspaces and the keys."""

import sys
from pathlib import Path

E1BRIEF = Path(sys.executable).with_name("e1brief")
HERE = Path(__file__).resolve().parent
OUR_KEYS = HERE / "keys"
INVENTED = HERE / "invented"
WEIGHTS = HERE.parent / "pipeline" / "data" / "weights.toml"
LEFT_OUT_WEIGHTS = HERE / "fitting" / "left_out.toml"
SHARED = HERE.parents[1] / "shared"
"""The real notes and their keys. They are no part of the project, and may be absent."""
