"""The example workspace, in a folder of the test's own."""

from e1brief.ops.example import example_files
from e1brief.workers.workspace.files import write_new


def copy_example(folder):
    """Files that are there already stay as they are."""
    for path, data in example_files().items():
        write_new(folder / path, data)
    return folder
