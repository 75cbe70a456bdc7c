"""The `e1brief` command, and the one place where a failure becomes a line and an exit code."""

import io
import os
import sys
from typing import Annotated

import typer

from e1brief.ops.cli import (
    audit,
    briefs,
    corrections,
    editing,
    filing,
    forgetting,
    ledger,
    mcp,
    operate,
    service,
    setup,
    sources,
)
from e1brief.schemas.errors import E1briefError

app = typer.Typer(
    help="Turn a day of research notes into the 3 to 8 things that a living document lacks.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for group in (
    setup,
    briefs,
    corrections,
    editing,
    audit,
    filing,
    sources,
    service,
    operate,
    forgetting,
    ledger,
    mcp,
):
    app.add_typer(group.app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"e1brief {version('e1brief')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    _use_utf8()
    arguments = sys.argv[1:] or ["--help"]
    try:
        sys.exit(app(arguments, prog_name="e1brief", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message().replace("Value error, ", ""), error.exit_code)
    except E1briefError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except typer.Abort:
        _fail("aborted", 1)


def _fail(message: str, exit_code: int) -> None:
    typer.echo(f"e1brief: {' '.join(message.split())}", err=True)
    sys.exit(exit_code)


def _use_utf8() -> None:
    """Use UTF-8 whatever the locale says, because briefs hold Chinese."""
    if sys.getfilesystemencoding() == "ascii":
        # Python has already garbled the arguments, and would do the same to file names.
        os.execve(
            sys.executable,
            [sys.executable, "-X", "utf8", *sys.orig_argv[1:]],
            os.environ | {"PYTHONUTF8": "1"},
        )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
