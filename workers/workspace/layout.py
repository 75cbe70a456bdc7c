"""Where things lie in a workspace, and which names do not count."""

import re

INBOX = "inbox"
KNOWLEDGE = "knowledge"
CARDS = "paper_cards"
QUEUE = "work-queue.md"
CORRECTIONS = "corrections.txt"
EDITS = "edits"
STATE_FOLDER = ".e1brief"
BRIEFS = f"{STATE_FOLDER}/briefs"
CARDS_READ = f"{STATE_FOLDER}/cards.json"
DISPLACED = f"{STATE_FOLDER}/displaced"
WITHDRAWN = f"{STATE_FOLDER}/withdrawn"
LEDGER = f"{STATE_FOLDER}/ledger.db"

TEXT_ENDINGS = (".md", ".markdown", ".mdx", ".txt")
LITTER = re.compile(
    r"^[.~#]|^(?:@eaDir|__MACOSX|\$RECYCLE\.BIN|lost\+found)$"
    r"|\.sync-conflict-\d|conflicted copy|的冲突副本|\.(?:tmp|swp|bak|part|orig)\.\w+$",
    re.IGNORECASE,
)


def agent_of(path: str) -> str | None:
    """The folder of `inbox/` that holds a note, or None for a note that lies in `inbox/` itself."""
    return next(iter(path.split("/")[1:-1]), None)


def is_litter(name: str) -> bool:
    """Whether a text editor, a sync tool or a file manager left this file or folder behind."""
    return LITTER.search(name) is not None


def is_text_name(name: str) -> bool:
    return name.lower().endswith(TEXT_ENDINGS) and not is_litter(name)


def natural_order(path: str) -> tuple[list[str], str]:
    """A sort key under which chapter 2 comes before chapter 10, in any locale."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), path.casefold()).split("/"), path
