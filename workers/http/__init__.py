"""The bounded HTTP client through which every outside request goes."""
