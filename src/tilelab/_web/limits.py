"""What one request may ask of the server. docs/http.md lists these."""

JSON_BYTES = 2 << 20
#: By route, for those whose body is a file.
FILE_BYTES = {"/api/read": 16 << 20, "/api/scan": 32 << 20, "/api/_open": 24 << 20}
# These carry a level's file, and its data twice, as JSON.
FILE_BYTES |= dict.fromkeys(("/api/_text", "/api/_apply", "/api/_download"), 256 << 20)

SECONDS = 60.0
RECORD_MOVES = 10_000
CLAIMS = 10_000
GAMES = 1_000_000
#: A longer cascade is answered without its events.
NARRATED_WAVES = 100

RUNNING_JOBS = 4
WAITING_JOBS = 16
