"""The ranges of characters by which words are found in any script."""

LOWER_CASE = (
    "a-z\u00df-\u00f6\u00f8-\u024f\u0300-\u036f\u0386-\u052f\u0561-\u0587\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3"
    "\u0900-\u0963\u0970-\u0dff\u10d0-\u10ff\u1e00-\u1fff"
)
"""For a character class: the lower-case letters and marks of scripts that put spaces between words."""
UNSPACED = "\u0e01-\u0edf\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""For a character class: Chinese, Japanese, Thai and the like, and Korean, which attaches particles."""

_ASCII_TO_SPACE = bytes.maketrans(bytes(range(128)), b" " * 128)


def beyond_ascii(text: str) -> str:
    """The runs of other characters than ASCII, between spaces. Finding them is quicker than any pattern."""
    runs = text.encode(errors="surrogatepass").translate(_ASCII_TO_SPACE).split()
    return b" ".join(runs).decode(errors="surrogatepass")


def lowered(text: str) -> str:
    """The text in lower case, with every offset unchanged. "İ" is the one letter that would grow."""
    return text.replace("İ", "I").lower()
