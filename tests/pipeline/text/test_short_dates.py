import pytest

from e1brief.pipeline.text.short_dates import SHORT_DATE, short_date_in, spelt_like


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2025.10", (2025, 10)),
        ("Oct 2025", (2025, 10)),
        ("2025年10月", (2025, 10)),
        ("2025年 10月", (2025, 10)),
        ("2025 年 10 月", (2025, 10)),
        ("2025 年 10 月 3 日", (2025, 10, 3)),
        ("2025 年", (2025,)),
        ("2025年 10 篇论文", (2025,)),
        ("2025年10月 3 篇论文", (2025, 10)),
    ],
)
def test_a_date_is_read_with_or_without_spaces(text, date):
    assert short_date_in(text) == date


@pytest.mark.parametrize(
    ("example", "spelt"),
    [
        ("2025年1月", "2026年3月"),
        ("2025年 01月", "2026年 03月"),
        ("2025 年 10 月 3 日", "2026 年 3 月 9 日"),
        ("2025 年", "2026 年"),
    ],
)
def test_a_date_is_spelt_with_the_spaces_of_its_example(example, spelt):
    assert spelt_like(SHORT_DATE.search(example), (2026, 3, 9)) == spelt
