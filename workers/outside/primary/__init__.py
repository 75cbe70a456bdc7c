"""Asks the primary sources of a shortlist, within a deadline."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

from e1brief.pipeline.links.key import Key, arxiv_ids_of
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Candidate
from e1brief.workers.http.fetcher import Fetcher
from e1brief.workers.http.response import FetchError
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.primary_answers import fresh_answers, store_answer
from e1brief.workers.logs import get_logger
from e1brief.workers.outside.primary import papers
from e1brief.workers.outside.sources import arxiv_api, pages
from e1brief.workers.outside.sources.hosts import KNOWN_HOSTS

AT_ONCE = 8

AnswersByKey = dict[str, PrimaryAnswer]

log = get_logger()


def verify_shortlist(
    shortlist: Sequence[Candidate], settings: Settings, ledger: Ledger, seconds: float
) -> AnswersByKey:
    """Return an answer for each story with a link, by key. One not back in `seconds` is "unreachable"."""
    if not settings.verify:
        return {}
    asker = _Asker(settings, ledger, time.monotonic() + seconds)
    links = {one.story.key: one.story.url for one in shortlist if one.story.url or Key(one.story.key).arxiv}
    with ledger.reading() as db:
        answers = fresh_answers(db, list(links))
    paper_keys = [key for key in links if Key(key).arxiv and key not in answers]
    questions = [(paper_keys, partial(asker.papers, paper_keys))] if paper_keys else []
    questions += [
        ([key], partial(asker.page, key, url))
        for key, url in links.items()
        if url and not Key(key).arxiv and key not in answers
    ]
    pool = ThreadPoolExecutor(AT_ONCE, "verify")
    done, _ = wait(
        [pool.submit(asker.ask, *question) for question in questions], asker.deadline - time.monotonic()
    )
    pool.shutdown(wait=False, cancel_futures=True)
    for future in done:
        answers |= future.result()
    return {key: answers.get(key) or _unreachable("no answer in time") for key in links}


def verify_in_full(
    chosen: Sequence[Candidate], settings: Settings, ledger: Ledger, seconds: float
) -> AnswersByKey:
    """Do the same, and give each paper its full text where arXiv has that as a page and time allows."""
    asker = _Asker(settings, ledger, time.monotonic() + seconds)
    answers = verify_shortlist(chosen, settings, ledger, seconds)
    for key, answer in answers.items():
        if Key(key).arxiv and answer.outcome == "abstract":
            [full] = asker.ask([key], partial(asker.full_text, key, answer)).values()
            answers[key] = full if full.outcome == "full" else answer
    return answers


def _unreachable(why: str) -> PrimaryAnswer:
    return PrimaryAnswer(outcome="unreachable", detail=why)


@dataclass(frozen=True)
class _Asker:
    settings: Settings
    ledger: Ledger
    deadline: float

    def ask(self, keys: Sequence[str], question: Callable[[], AnswersByKey]) -> AnswersByKey:
        try:
            found = question()
            with self.ledger.writing() as db:
                for key, answer in found.items():
                    if answer.outcome != "unreachable":
                        store_answer(db, key, answer)
        except FetchError as error:
            return dict.fromkeys(keys, _unreachable(str(error)))
        except Exception as error:  # No stranger's page may cost the brief.
            log.exception("primary_source_unreadable", stories=keys)
            return dict.fromkeys(keys, _unreachable(type(error).__name__))
        return found

    def papers(self, keys: Sequence[str]) -> AnswersByKey:
        found = papers.look_up(arxiv_ids_of(keys), *self._arxiv(), self.settings.cues)
        return {Key.of_arxiv(number): answer for number, answer in found.items()}

    def full_text(self, key: str, abstract: PrimaryAnswer) -> AnswersByKey:
        api, fetcher = self._arxiv()
        site = arxiv_api.SITE if api == arxiv_api.API else api.partition(arxiv_api.API_PATH)[0]
        response = fetcher.get(f"{site}/html/{Key(key).arxiv}", pages.PAGE_HEADERS)
        page = pages.read_page(response, self.settings.cues)
        full = abstract.model_copy(update={"outcome": "full", "text": f"{abstract.text}\n{page.text}"})
        return {key: full if page.outcome == "full" else abstract}

    def _arxiv(self) -> tuple[str, Fetcher]:
        """The API's address and a fetcher. An arXiv source's own `url` moves look-ups there too."""
        mirror = next((one.url for one in self.settings.sources if one.kind == "arxiv" and one.url), None)
        fetcher = Fetcher(self.ledger, KNOWN_HOSTS, "arxiv", arxiv_api.GAP_SECONDS, deadline=self.deadline)
        return arxiv_api.api_beside(mirror), fetcher

    def page(self, key: str, url: str) -> AnswersByKey:
        return {key: pages.fetch_page(url, self.ledger, self.settings, self.deadline)}
