"""Commands that decide and explain briefs: `replay`, `why` and `items`."""

import datetime as dt
from pathlib import Path
from typing import Annotated

import typer

from e1brief.ops.choices import one_topic
from e1brief.ops.cli.options import (
    AnyTopic,
    DateOption,
    OneTopic,
    QueryArgument,
    WorkspaceArgument,
    date_option,
)
from e1brief.ops.output import json_text
from e1brief.pipeline.plurals import counted
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.garbage import ALLOCATIONS_IN_A_REPLAY, collect_garbage_rarely

app = typer.Typer()


@app.command()
def replay(
    workspace: WorkspaceArgument,
    date: DateOption,
    to: Annotated[dt.date | None, date_option(meaning="The last day of a range.")] = None,
    topic: AnyTopic = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the Markdown, JSON and HTML files go.")
    ] = None,
    publish: Annotated[
        bool,
        typer.Option("--publish", help="Also reissue each day in the workspace, as a numbered revision."),
    ] = False,
) -> None:
    """Write the briefs of a day, or of a range of days."""
    collect_garbage_rarely(ALLOCATIONS_IN_A_REPLAY)
    from e1brief.ops.replaying import run_replay
    from e1brief.workers.workspace.settings import open_workspace

    opened = open_workspace(workspace)
    topics = opened.topics(topic)
    if to and to < date:
        raise UsageError(f"--to {to} is before --date {date}")
    if out is None and not publish:
        raise UsageError("replay needs --out DIR, the folder for the briefs")
    run_replay(opened, topics, date, to or date, out=out, publish=publish)


@app.command()
def why(
    workspace: WorkspaceArgument,
    query: QueryArgument,
    date: DateOption,
    topic: OneTopic = None,
    since: Annotated[
        dt.date | None, date_option(meaning="Answer for a range replayed from this day.")
    ] = None,
) -> None:
    """Tell what became of a story on one day, and why."""
    from collections import deque

    from e1brief.ops.why import answer_why
    from e1brief.workers.days.replay import replay as replay_days
    from e1brief.workers.workspace.settings import open_workspace

    opened = open_workspace(workspace)
    if not query.strip():
        raise UsageError("QUERY is empty: give a link, an id or a name")
    if since and since > date:
        raise UsageError(f"--since {since} is after --date {date}")
    (replayed,) = deque(replay_days(opened, [one_topic(opened, topic)], since or date, date), maxlen=1)
    typer.echo(answer_why(replayed, query))


@app.command()
def items(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A note.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a list of {title, url, urls, lines}.")
    ] = False,
    as_text: Annotated[
        bool, typer.Option("--text", help="Print the text that is read, whose lines the citations count.")
    ] = False,
) -> None:
    """Show how a note is cut into items."""
    from e1brief.pipeline.notes.file_names import titled_by_name
    from e1brief.pipeline.notes.note import read_note
    from e1brief.pipeline.text.decode import Unreadable, decode
    from e1brief.schemas.settings.cues import NO_CUES
    from e1brief.workers.workspace.note_content import any_file_markdown
    from e1brief.workers.workspace.settings import open_workspace

    if file.is_dir() or not (file.is_symlink() or file.exists()):
        raise UsageError(f"{file} {'is a folder, not a note' if file.is_dir() else 'does not exist'}")
    if as_json and as_text:
        raise UsageError("give --json or --text, not both")
    root = _workspace_around(file)
    try:
        data = any_file_markdown(file, root)
        if as_text:
            typer.echo(decode(data).text, nl=False)
            return
        cues = open_workspace(root).settings.cues if root else NO_CUES
        reading = titled_by_name(read_note(data, cues), file.name, cues)
        if reading.status == "failed":
            raise Unreadable(reading.error)
    except Unreadable as error:
        raise E1briefError(f"{file} cannot be read: {error}") from None
    for first, last in reading.unread:
        typer.echo(f"lines {first}-{last} could not be read in full", err=True)
    if as_json:
        fields = {"title", "url", "urls", "lines", "keys", "background"}
        typer.echo(json_text([item.model_dump(include=fields) for item in reading.items]))
        return
    for item in reading.items:
        typer.echo(f"{f'{item.lines[0]}-{item.lines[1]}':>11}  {item.title}")
        for url in item.urls:
            typer.echo(f"{'':>13}{url}")
    typer.echo(counted(len(reading.items), "item"), err=True)


def _workspace_around(file: Path) -> Path | None:
    """Find the workspace in whose inbox the file lies."""
    from e1brief.workers.workspace.layout import INBOX
    from e1brief.workers.workspace.settings import SETTINGS_FILE

    roots = (folder.parent for folder in file.absolute().parents if folder.name == INBOX)
    return next((root for root in roots if (root / SETTINGS_FILE).is_file()), None)
