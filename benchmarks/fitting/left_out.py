"""Runs e1brief with the weights that were fitted without one workspace.

python -m benchmarks.fitting.left_out WORKSPACE_NAME ARGUMENT...
"""

import sys
import tomllib

from benchmarks.places import LEFT_OUT_WEIGHTS
from e1brief.ops.cli.main import main
from e1brief.pipeline.weights import fitted_weights

if __name__ == "__main__":
    # A workspace that the file lacks had no part in the shipped weights.
    fitted_weights().update(tomllib.loads(LEFT_OUT_WEIGHTS.read_text("utf-8")).get(sys.argv.pop(1), {}))
    main()
