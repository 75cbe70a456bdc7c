from e1brief.workers.ledger.work import ROLE_OF
from e1brief.workers.roles.tasks import handlers_of


def test_each_stored_task_has_its_handler_under_the_role_whose_queue_it_goes_to():
    table = {
        (role, task, handler.__name__)
        for role in ROLE_OF.values()
        for task, handler in handlers_of(role).items()
    }
    assert table == {(role, task, task) for task, role in ROLE_OF.items()}
