"""The bounded HTTP client through which our outside requests go. It knows no particular service.

`client` makes one request. `fetcher` adds redirects and rate limits that all workers share, and `guard`
decides whether a stranger's link may be fetched.
"""
