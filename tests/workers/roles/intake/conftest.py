from tests.support.operated import operated

__all__ = ["operated"]
