// A pack's difficulty curve: each level's win rate, in the pack's order.

import { Latest, post } from "../api.js";
import { loadedModel, predict } from "../design/model.js";
import { s } from "../dom.js";
import { percent, t } from "../words.js";

/**
 * @import {Entry, Level} from "./workspace.js"
 * @typedef {{win_rate?: number, interval?: number[], problem?: string}} Rate
 */

const ROUND = { games: 500, time: 2 };
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 130, 38, 8, 10, 20];

/** By bot and level, so only what has changed is measured again. @type {Map<string, Rate>} */
const known = new Map();

/** In place of a bot's name: the players, as the loaded model predicts them. */
export const PLAYERS = "model";

/** @param {Level} level @param {string} bot */
const keyOf = (level, bot) => JSON.stringify([bot === PLAYERS ? loadedModel() : bot, level]);

/** @param {Level} level @param {string} bot @returns {Rate | undefined} */
export const rateOf = (level, bot) => known.get(keyOf(level, bot));

/** @param {Level} level @param {string} bot @param {AbortSignal} signal @returns {Promise<Rate>} */
async function measure(level, bot, signal) {
  const model = bot === PLAYERS && loadedModel();
  if (model) {
    const { predicted, predicted_interval: interval } = await predict(level, model, signal);
    return predicted === undefined ? { problem: t("tooSlow") } : { win_rate: predicted, interval };
  }
  const { games, win_rate, interval } = await post("playtest", { level, bot, ...ROUND }, signal);
  return games ? { win_rate, interval } : { problem: t("tooSlow") };
}

export class Measuring extends Latest {
  /** Playtest the levels one by one, in place of any earlier ones.
   * @param {Entry[]} entries @param {string} bot @param {(entry: Entry) => void} measured */
  async run(entries, bot, measured) {
    const signal = this.begin();
    for (const entry of entries.filter(({ level }) => !rateOf(level, bot))) {
      const { level } = entry;
      /** @type {Rate} */
      let rate;
      try {
        rate = await measure(level, bot, signal);
      } catch (error) {
        const { code, message } = /** @type {Error & {code?: string}} */ (error);
        // Only a refusal has a code, and only that is the level's own fault.
        if (!code || code === "too_many_jobs") throw error;
        rate = { problem: message };
      }
      known.set(keyOf(level, bot), rate);
      measured(entry);
    }
  }
}

/** @param {(Rate | undefined)[]} rates */
export function curve(rates) {
  /** @param {number} index */
  const x = (index) => LEFT + ((index + 0.5) / rates.length) * (WIDTH - LEFT - RIGHT);
  /** @param {number} rate */
  const y = (rate) => HEIGHT - BOTTOM - rate * (HEIGHT - TOP - BOTTOM);
  const points = rates.flatMap(({ win_rate: rate, interval = [] } = {}, index) =>
    rate === undefined ? [] : [{ index, rate, low: interval[0], high: interval[1] }],
  );
  const band = [
    ...points.map(({ index, high }) => [x(index), y(high)]),
    ...points.map(({ index, low }) => [x(index), y(low)]).reverse(),
  ];
  const step = Math.ceil(rates.length / 12);
  const dot = (/** @type {(typeof points)[0]} */ { index, rate }) =>
    s(
      "circle",
      { cx: x(index), cy: y(rate), r: 3.5 },
      s("title", {}, `${index + 1}: ${percent(rate)}`),
    );
  return s(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("packCurve"),
    },
    [0, 0.5, 1].map((rate) => [
      s("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(rate), y2: y(rate) }),
      s("text", { class: "rate", x: LEFT - 5, y: y(rate) + 3 }, `${100 * rate}%`),
    ]),
    rates.map(
      (_, index) => index % step === 0 && s("text", { x: x(index), y: HEIGHT - 5 }, index + 1),
    ),
    s("polygon", { points: band }),
    s("polyline", { points: points.map(({ index, rate }) => [x(index), y(rate)]) }),
    rates.length <= 60 && points.map(dot),
  );
}
