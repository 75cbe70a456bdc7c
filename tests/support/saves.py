"""The user saves a file at the worst moments of one of our own writes to it."""

from contextlib import contextmanager

import pytest

from e1brief.workers.workspace import rewrite

MOMENTS = {"while_writing": "write_copy", "after_the_last_check": "_exchange"}


def save_in_place(file, line):
    with file.open("ab") as stream:
        stream.write(line)


def save_by_renaming(file, line):
    """As most text editors and sync tools do."""
    draft = file.with_name(".editor-draft")
    draft.write_bytes((file.read_bytes() if file.exists() else b"") + line)
    draft.replace(file)


@contextmanager
def saving(file, line, moment="while_writing", save=save_in_place):
    """Add the line once, when this process next rewrites the file. Gives a list that then holds it."""
    saved, step = [], getattr(rewrite, MOMENTS[moment])

    def after_a_save(*arguments):
        if not saved and any(file.name in getattr(one, "name", "") for one in arguments):
            saved.append(line)
            save(file, line)
        return step(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rewrite, MOMENTS[moment], after_a_save)
        yield saved
