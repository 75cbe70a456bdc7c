"""The `mcp` command, which serves the workspace as tools for the user's own agents."""

from typing import Annotated

import typer

from e1brief.ops.cli.options import WorkspaceArgument
from e1brief.workers.garbage import collect_garbage_rarely

app = typer.Typer()


@app.command()
def mcp(
    workspace: WorkspaceArgument,
    allow_filing: Annotated[
        bool, typer.Option("--allow-filing", help="Let agents file briefs in the living document.")
    ] = False,
) -> None:
    """Serve the workspace to agents over MCP, on stdio."""
    from e1brief.ops.mcp.server import build_server
    from e1brief.workers.logs import configure_logging

    configure_logging()
    collect_garbage_rarely()
    build_server(workspace, allow_filing=allow_filing).run("stdio")
