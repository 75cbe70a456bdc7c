"""What a process keeps of the jobs that it has done."""

import gc

from e1brief.schemas.notes import Item
from tests.support.tonight import take


def test_a_worker_keeps_no_item_of_a_note_that_it_has_rated(tonight, site):
    tonight.write(
        f"inbox/jay/{tonight.day}T0900-quokka.md",
        "# Quokka forgets its notes\n\nhttps://arxiv.org/abs/2603.00001\n\nIt cuts memory by 40%.\n",
    )
    take(site)
    gc.collect()
    assert [one for one in gc.get_objects() if type(one) is Item and "forgets its" in one.title] == []
