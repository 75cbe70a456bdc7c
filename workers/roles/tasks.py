"""The table of tasks: which function does each of a role's jobs. The ledger stores these task names."""

from e1brief.workers.jobs.runtime import Handlers


def handlers_of(role: str) -> Handlers:
    """A role's module is imported only here, so that a worker loads no other role's code unless it must."""
    match role:
        case "jay":
            from e1brief.workers.roles import jay

            return {"read": jay.read}
        case "spark":
            from e1brief.workers.roles import spark

            return {"match": spark.match}
        case "flyp":
            from e1brief.workers.roles import flyp

            return {"weigh": flyp.weigh, "verify": flyp.verify}
        case "tom":
            from e1brief.workers.roles import tom

            return {"draft": tom.draft}
        case "stephen":
            from e1brief.workers.roles import stephen

            return {
                "publish": stephen.publish,
                "ask": stephen.ask,
                "noon": stephen.noon,
                "prune": stephen.prune,
            }
        case "watcher":
            from e1brief.workers.roles import watcher

            return {
                "write": watcher.write,
                "derive": watcher.derive,
                "apply": watcher.apply,
                "push": watcher.push,
            }
    raise ValueError(f"no role is called {role}")
