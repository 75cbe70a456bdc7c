"""Replays the corpus with a model's recorded replies, and scores the edited briefs."""

import argparse
import dataclasses
import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.edited.recorded import Recorded
from benchmarks.edited.runs import RUNS, Run, edited_days
from benchmarks.edited.sentences import Tally
from benchmarks.evaluate import print_picks, print_table
from benchmarks.places import SHARED
from benchmarks.quality.scoring import Figures, score
from benchmarks.quality.topics import keyed_topics
from e1brief.pipeline.brief.render.data import to_json
from e1brief.pipeline.brief.render.markdown import to_markdown
from e1brief.workers.days.replay import Replayed


def main() -> None:
    options = parse_arguments()
    if not SHARED.is_dir():
        sys.exit(f"The recorded replies are about the corpus, which is not in {SHARED}.")
    figures, tally = {}, Tally(show=options.show)
    for name in options.runs or RUNS:
        model = Recorded(name)
        if options.questions:
            model.take_answers(options.questions / name)
        days = list(edited_days(RUNS[name], model))
        tally.add(days, model)
        print(f"{name}: {summary(days, model)}")
        if options.questions:
            model.write_questions(options.questions / name)
            if not model.unanswered:
                model.forget_unused()
            continue
        if options.out:
            write_briefs(days, options.out / name)
        if found := scored(RUNS[name], days, show=options.show):
            figures[name] = found
    print(f"written sentences: {dict(tally.written)}; planted errors: {dict(tally.planted)}")
    if figures:
        print_table(figures)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.edited", description=__doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"any of {', '.join(RUNS)}; by default all")
    parser.add_argument(
        "--show", action="store_true", help="list the picks, and the sentences that were stopped"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="keep the briefs, a folder for each run")
    parser.add_argument(
        "--questions",
        type=Path,
        metavar="DIR",
        help="score nothing: record the answers in DIR/RUN, and write the questions that still lack one",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.runs if name not in RUNS]:
        parser.error(f"there is no run {', '.join(unknown)}; choose from {', '.join(RUNS)}")
    return options


def summary(days: list[Replayed], model: Recorded) -> str:
    usages = [day.brief.model_usage for day in days if day.brief.model_usage]
    most = max((one.prompt_tokens + one.completion_tokens for one in usages), default=0)
    waiting = Counter(question.role for question in model.unanswered.values())
    withheld = Counter(one.reason for day in days for one in day.inputs.answers.withheld)
    return (
        f"{len(days)} days, at most {most:,} tokens a day;"
        f" unanswered {dict(waiting)}; withheld {dict(withheld)}"
    )


def write_briefs(days: list[Replayed], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for day in days:
        (folder / f"{day.brief.date}.md").write_text(to_markdown(day.brief), encoding="utf-8")


def scored(run: Run, days: list[Replayed], *, show: bool) -> Figures | None:
    topic = keyed_topics().get(run.topic)
    if not topic or topic.workspace != run.workspace:
        return None
    # The top stories of later days could not have been told yet.
    key = topic.key.until(run.last)
    briefs = {day.brief.date: json.loads(to_json(day.brief)) for day in days}
    if show:
        print_picks(dataclasses.replace(topic, key=key), briefs)
    return score(briefs, key, run.workspace)


if __name__ == "__main__":
    main()
