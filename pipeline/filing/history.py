"""Takes a day's filings back out of a document, and leaves those of other days in."""

from collections.abc import Callable, Sequence

from e1brief.pipeline.filing.revise import FilingRequest, revise
from e1brief.pipeline.filing.saved import Files
from e1brief.pipeline.filing.sections import SectionLostError
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.filing import Change, Filing
from e1brief.schemas.settings import Settings


def changes_between(before: Files, after: Files) -> tuple[Change, ...]:
    paths = dict.fromkeys([*before, *after])
    changes = (Change(path, before.get(path), after.get(path)) for path in paths)
    return tuple(change for change in changes if change.before != change.after)


def still_standing(filings: Sequence[Filing], files: Files) -> Sequence[Filing]:
    """The filings that are still in the files. A `git checkout` may have undone the latest ones."""
    for count in range(len(filings)):
        earliest = {
            change.path: change.before for filing in reversed(filings[count:]) for change in filing.changes
        }
        if all(files.get(path) == data for path, data in earliest.items()):
            return filings[:count]
    return filings


def take_back(
    files: Files, filings: Sequence[Filing], request_of: Callable[[Filing], FilingRequest], settings: Settings
) -> tuple[dict[str, bytes], list[Filing]]:
    """The files without the first filing's day, and the later filings as they then stand.

    Later filings in the same files are taken out first and made again afterwards, so that the
    result is what they would have given had that day never been filed.
    """
    day = filings[0].date
    involved = _sharing_files(filings)
    restored = dict(files)
    for filing in reversed(involved):
        _rewind(restored, filing)
    remaining: list[Filing] = []
    for filing in filings:
        if filing.date != day and filing in involved:
            try:
                revised = revise(restored, request_of(filing), settings, remaining).files
            except SectionLostError:
                raise E1briefError(
                    f"{filing.date} was filed under a heading that {day} made. "
                    f"Nothing was changed: undo {filing.date} first"
                ) from None
            remaining.append(filing._replace(changes=changes_between(restored, revised)))
            restored = revised
        elif filing.date != day:
            remaining.append(filing)
    return restored, remaining


def _sharing_files(filings: Sequence[Filing]) -> list[Filing]:
    """The first day's filings, and the later ones that changed a file which one of these had changed."""
    paths: set[str] = set()
    involved = []
    for filing in filings:
        touched = {change.path for change in filing.changes}
        if filing.date == filings[0].date or touched & paths:
            paths |= touched
            involved.append(filing)
    return involved


def _rewind(files: dict[str, bytes], filing: Filing) -> None:
    for path, before, after in filing.changes:
        if files.get(path) not in (before, after):
            raise E1briefError(
                f"{path} was edited after the brief of {filing.date} was filed in it, and an undo would lose "
                "that edit. Nothing was changed. Take the edit back first, or delete the entries by hand"
            )
        if before is None:
            files.pop(path, None)
        else:
            files[path] = before
