"""What `init --document` tells the user: what it took in and proposed, and how to get a brief."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from e1brief.ops.scaffold.document import GivenDocument
from e1brief.pipeline.plurals import counted
from e1brief.pipeline.windows import DAY, day_of
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.workspace.layout import INBOX
from e1brief.workers.workspace.settings import SETTINGS_FILE


def account_of(given: GivenDocument, folder: Path, settings: Settings) -> Iterator[str]:
    document, topic = given.document, settings.topics[given.topic]
    sections = counted(len(document.sections), "section")
    size = f"{sections}, {counted(len(document.entries), 'entry', 'entries')}"
    if given.copies:
        yield f"Copied your document to {folder / document.path} ({size})."
        yield "e1brief reads and files into this copy, and never touches the original."
    else:
        yield f"Your document is {folder / document.path} ({size})."
    if given.left_out:
        files = counted(len(given.left_out), "file")
        yield f"Left out {files} without Markdown, such as {given.left_out[0]}."
    if not any(section.level for section in document.sections):
        yield "It has no headings. Add some: each new thing is assigned to one."
    yield f'\nThe topic "{given.topic}" has these settings. Edit them in {folder / SETTINGS_FILE}.'
    yield f"  description: {topic.description}"
    yield f"  keywords: {', '.join(topic.keywords)}"
    if not given.proposal.keywords:
        yield "The document is too short to propose keywords from: add some."
    elif topic.keywords == given.proposal.keywords:
        yield "These are guesses, and a minute spent on them gives better briefs:"
        yield '  - Narrow any word that mostly means other things in your notes, as "cell" to "fuel cell".'
        yield "  - Add the names of the main tools or products, and keywords in each language of your notes."
    quoted, today = shlex.quote(str(folder)), day_of(now(), settings)
    yield "\nNext, bring in your folder of notes, get the briefs of the last week, and check the set-up:"
    yield f"  cp -Rp YOUR_NOTES {shlex.quote(str(folder / INBOX / 'notes'))}"
    yield f"  e1brief replay {quoted} --date {today - 6 * DAY} --to {today} --out briefs"
    yield f"  e1brief doctor {quoted}"
    yield f"From then on, `e1brief serve {quoted}` publishes a brief every night."
