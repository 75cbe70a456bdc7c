"""The `forget` command, which says that a file is gone for good rather than away."""

from typing import Annotated

import typer

from e1brief.ops.cli.options import WorkspaceArgument

app = typer.Typer()


@app.command()
def forget(
    folder: WorkspaceArgument,
    path: Annotated[
        str,
        typer.Argument(metavar="PATH", help="e1brief.toml, a document or a chapter, as `status` names it."),
    ],
) -> None:
    """Go on without a file that was removed on purpose. Until then its last version stays in force."""
    from e1brief.workers.roles.intake.forgetting import forget_file

    forget_file(folder, path)
    typer.echo(f"The last version of {path} is no longer in force.")
