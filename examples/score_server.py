"""Serve the example game, and keep each level's best score, from games that really were played.

    python examples/score_server.py pack.jsonl

The levels must be those that were exported, in the same order. This is for trying things out on
your own computer: it knows no players, and forgets the scores when it stops.
"""

import argparse
import json
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import tilelab

GAME = Path(__file__).parent / "browser"
LARGEST_BODY = 1 << 20


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        if self.path != "/scores":
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            length = int(self.headers["Content-Length"])
            if not 0 <= length <= LARGEST_BODY:
                return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            sent = json.loads(self.rfile.read(length))
            place, claim = sent["level"], sent["claim"]
            level = self.server.levels[place]
        except (ValueError, TypeError, KeyError):
            return self.send_error(HTTPStatus.BAD_REQUEST, "Send a level's place and a claim")

        # The level is the server's own. Only the seed and the moves come from the player.
        [verdict] = tilelab.verify(level, [claim], seed=level.seed)
        if verdict.valid:
            self.server.scores[place].add(verdict.score)
        best = max(self.server.scores[place], default=None)

        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        return self.wfile.write(json.dumps(verdict.to_dict() | {"best": best}).encode())


def score_server(levels, port, game=GAME):
    server = ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=game))
    server.levels = dict(enumerate(levels))
    server.scores = {place: set() for place in server.levels}
    return server


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pack", help="the file or folder of levels that was exported")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    with score_server(tilelab.load_all(arguments.pack), arguments.port) as server:
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()
