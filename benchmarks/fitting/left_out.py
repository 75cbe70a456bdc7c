"""Runs e1brief with the weights that were fitted without one workspace.

python -m benchmarks.fitting.left_out WORKSPACE_NAME ARGUMENT...
"""

import sys
import tomllib

from benchmarks.places import LEFT_OUT_WEIGHTS
from e1brief.ops.cli.main import main
from e1brief.pipeline.weights import fitted_weights


def use_weights_without(workspace: str) -> None:
    """A workspace that the file lacks had no part in the shipped weights."""
    fitted_weights.cache_clear()
    fitted_weights().update(tomllib.loads(LEFT_OUT_WEIGHTS.read_text("utf-8")).get(workspace, {}))


if __name__ == "__main__":
    use_weights_without(sys.argv.pop(1))
    main()
