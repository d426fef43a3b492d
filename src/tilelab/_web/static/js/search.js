// One search on the server, by the solver or a bot, which can be stopped with what it has found.

import { post } from "./api.js";

/** How far a bot plays a swap game that has no move limit. */
const OPEN_ENDED_MOVES = 50;
const RETRY_MS = 100;

export class Search {
  stopped = false;
  #query = `search=${Math.random()}`;
  #running = true;

  /**
   * @param {object} record The search goes on from its end.
   * @param {{family: string, moves_left: number | null}} position How the record ends.
   * @param {{player: string, time: number}} settings
   * @param {AbortSignal} signal
   */
  constructor(record, { family, moves_left: movesLeft }, { player, time }, signal) {
    const openEnded = family === "swap" && movesLeft === null;
    const [route, request] =
      player === "solver"
        ? ["_solve", { shuffles: family === "link" }]
        : ["_autoplay", { bot: player, ...(openEnded && { depth: OPEN_ENDED_MOVES }) }];
    /** @type {Promise<any>} The server's answer. */
    this.found = post(`${route}?${this.#query}`, { level: record, time, ...request }, signal);
    this.found = this.found.finally(() => (this.#running = false));
  }

  async stop() {
    this.stopped = true;
    // A stop can reach the server before its search does.
    while (this.#running && !(await post(`_stop?${this.#query}`, {}, undefined)).stopped)
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
