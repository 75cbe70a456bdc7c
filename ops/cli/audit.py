"""The command that checks a brief by anyone."""

import datetime as dt
from pathlib import Path
from typing import Annotated

import typer

from e1brief.ops.cli.options import date_option
from e1brief.ops.output import json_text
from e1brief.schemas.errors import UsageError

app = typer.Typer()


@app.command()
def audit(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A brief, in Markdown or plain text.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a list of {code, severity, lines, message}.")
    ] = False,
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="WS", help="Also check its files, its figures and that what it calls new is new."
        ),
    ] = None,
    topic: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --workspace, if the brief names no topic.")
    ] = None,
    date: Annotated[
        dt.date | None, date_option(meaning="With --workspace, if the brief names no day.")
    ] = None,
) -> None:
    """Check anybody's brief. It finds miscounts, broken caps and false confirmation. Exit 1 on an error."""
    from e1brief.pipeline.brief.audit import audit as audit_text
    from e1brief.pipeline.text.decode import Unreadable, decode
    from e1brief.workers.workspace.files import read_regular

    if workspace is None and (topic or date):
        raise UsageError("--topic and --date only apply with --workspace")
    try:
        data = read_regular(file)
        text = decode(data).text
    except Unreadable as error:
        raise UsageError(f"{file} cannot be read: {error}") from None
    audited = None
    if workspace:
        from e1brief.ops.auditing import audit_basis
        from e1brief.workers.workspace.settings import open_workspace

        topic, audited = audit_basis(open_workspace(workspace), file.name, data, topic, date)
        if topic is None:
            typer.echo(
                "The brief names no topic of this workspace, so novelty is not checked: use --topic.",
                err=True,
            )
    findings = audit_text(text, audited)
    errors = sum(finding.severity == "error" for finding in findings)
    if as_json:
        typer.echo(json_text([finding.model_dump() for finding in findings]))
    else:
        for finding in findings:
            typer.echo(f"{file}:{finding.lines[0]}: {finding.severity} {finding.code}: {finding.message}")
        typer.echo(f"errors: {errors}, warnings: {len(findings) - errors}")
    raise typer.Exit(1 if errors else 0)
