"""Runs the `e1brief` command in a process of its own, without paying for its imports each time."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

INSTALLED = Path(sys.executable).with_name("e1brief")
PATIENCE = 600
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.support.preloaded"])


def run_command(*arguments, env=None, cwd=None):
    """Variables other than our own may change how Python starts, so they get the installed command."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("E1BRIEF_")}
    call, variables = [str(INSTALLED), *map(str, arguments)], inherited | (env or {})
    if not all(name.startswith("E1BRIEF_") for name in env or ()):
        return subprocess.run(
            call, capture_output=True, encoding="utf-8", env=variables, cwd=cwd, timeout=PATIENCE, check=False
        )
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = FORKS.Process(target=_main, args=(call, variables, cwd or Path.cwd(), outputs))
        process.start()
        process.join(PATIENCE)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(call, PATIENCE)
        return subprocess.CompletedProcess(
            call, process.exitcode, *(one.read_text("utf-8") for one in outputs)
        )


def _main(call, variables, cwd, outputs):
    from e1brief.ops.cli.main import main

    for descriptor, output in enumerate(outputs, 1):
        os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(cwd)
    sys.argv = call
    main()
