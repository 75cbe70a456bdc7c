"""Runs a replay for the command line: writes its files, and reports progress and trouble."""

import datetime as dt
import gc
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import typer

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_json, to_markdown
from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.plurals import counted
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import UsageError
from e1brief.workers.days.replay import replay
from e1brief.workers.outside.consult import consult
from e1brief.workers.workspace.files import write_atomic
from e1brief.workers.workspace.layout import CARDS, INBOX, KNOWLEDGE, STATE_FOLDER
from e1brief.workers.workspace.settings import Workspace


def run_replay(
    workspace: Workspace,
    topics: Sequence[str],
    first: dt.date,
    last: dt.date,
    *,
    out: Path | None,
    publish: bool,
) -> None:
    if out:
        _check_folder(out, workspace)
    ask = partial(consult, recordings=out / ".replies" if out else None)
    total = ((last - first).days + 1) * len(topics)
    warned: set[str] = set()
    days = replay(workspace, topics, first, last, ask=ask, afresh=publish)
    for count, replayed in enumerate(days, 1):
        # Deciding leaves no cycles, so the collector need never search the days in memory.
        gc.freeze()
        brief, markdown = replayed.brief, to_markdown(replayed.brief)
        typer.echo(
            f"[{count}/{total}] {brief.date} {brief.topic}: {counted(len(brief.increments), 'increment')} "
            f"from {counted(len(brief.notes), 'note')}{' (thin)' if brief.status == 'thin' else ''}",
            err=True,
        )
        for warning in _warnings(brief, markdown):
            if warning not in warned:
                warned.add(warning)
                typer.echo(f"warning: {warning}", err=True)
        if out:
            typer.echo(_write(brief, markdown, out))
        if publish:
            from e1brief.workers.roles.publishing.reissue import reissue

            typer.echo(workspace.root / reissue(workspace, replayed))
        gc.collect()  # A template's macros form a cycle, which would keep the whole brief.


def _check_folder(out: Path, workspace: Workspace) -> None:
    real = Path(os.path.realpath(out))
    if any(folder.exists() and not folder.is_dir() for folder in (real, *real.parents)):
        raise UsageError(f"--out {out} is not a folder")
    documents = (topic.document for topic in workspace.settings.topics.values())
    for name in (INBOX, KNOWLEDGE, CARDS, STATE_FOLDER, *documents):
        if real.is_relative_to(workspace.root / name):
            raise UsageError(f"--out {out} lies in the workspace's {name}/; --publish puts a brief there")


def _write(brief: Brief, markdown: str, out: Path) -> Path:
    stem = BriefName(brief.date, brief.topic).stem
    for ending, text in (("json", to_json(brief)), ("html", to_html(brief)), ("md", markdown)):
        write_atomic(out / f"{stem}.{ending}", text.encode(), durable=False)
    return out / f"{stem}.md"


def _warnings(brief: Brief, markdown: str) -> Iterator[str]:
    if brief.baseline.origin == "missing":
        yield f"the living document {brief.baseline.document} does not exist, so everything counts as new"
    yield from (f"{note.path}: {note.error}" for note in brief.notes if note.status == "failed")
    yield from (notice.text for notice in brief.notices if notice.code == "unread_file")
    for finding in audit(markdown):
        if finding.severity == "error":
            yield f"{brief.date} {brief.topic} fails its audit: {finding.code}: {finding.message}"
