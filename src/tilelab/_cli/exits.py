"""Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE."""

FOUND_FAULT = 1
FAILED = 2
INTERRUPTED = 130
CLOSED_PIPE = 141
