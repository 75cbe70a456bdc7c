"""Writes a brief's files. A name that someone else's file holds is left alone."""

from contextlib import suppress
from pathlib import Path

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_json, to_markdown
from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.brief import Brief
from e1brief.workers.days.archive import Archive
from e1brief.workers.ledger.briefs import BriefRecord, mark_written
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.installation import name_installation
from e1brief.workers.logs import get_logger
from e1brief.workers.workspace.files import on_disk, read_file, write_atomic, write_new
from e1brief.workers.workspace.layout import BRIEFS

log = get_logger()


def write_brief(root: Path, ledger: Ledger, record: BriefRecord, brief: Brief) -> str:
    """Write the files and return the Markdown's path. It comes last, so whoever sees it finds the others."""
    if record.written and record.path:
        return record.path
    name_installation(
        root, ledger, [(stored.topic, stored.date) for stored in Archive(root).briefs() if stored.revision]
    )
    name = BriefName.of(brief)
    write_atomic(on_disk(root, f"{BRIEFS}/{name.stem}.json"), to_json(brief).encode())
    write_atomic(on_disk(root, f"{BRIEFS}/{name.stem}.html"), to_html(brief).encode())
    markdown = to_markdown(brief)
    _audit(markdown)
    path = next(path for path in name.inbox_paths(brief.owner) if _place(root, path, markdown.encode()))
    with ledger.writing() as db:
        mark_written(db, record, path)
    log.info("brief published", topic=brief.topic, path=path)
    return path


def _audit(markdown: str) -> None:
    """Log what the audit finds. A flawed brief on time is better than none, so nothing here stops it."""
    try:
        findings = audit(markdown)
    except Exception:
        log.exception("the audit failed")
        return
    for finding in findings:
        log.warning("the brief's audit found something", **finding.model_dump(mode="json"))


def _place(root: Path, path: str, markdown: bytes) -> bool:
    if write_new(on_disk(root, path), markdown):
        return True
    with suppress(Unreadable):
        if read_file(root, path) == markdown:  # An earlier attempt got this far.
            return True
    log.warning("another file has the brief's name, and is left as it is", path=path)
    return False
