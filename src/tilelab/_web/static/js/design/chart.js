// The curve of win rate against move limit, with its interval as a band.

import { s } from "../dom.js";
import { percent, t } from "../words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 150, 36, 10, 20, 20];

/** `limit` is the level's own. A click on the curve calls `choose` with another. */
export function chart(curve, limit, choose) {
  const last = curve.at(-1).move_limit;
  const x = (moves) => LEFT + (moves / last) * (WIDTH - LEFT - RIGHT);
  const y = (rate) => HEIGHT - BOTTOM - rate * (HEIGHT - TOP - BOTTOM);
  const through = (rateOf) => curve.map((point) => [x(point.move_limit), y(rateOf(point))]);
  const nearest = (distance) => curve.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const step = [1, 2, 5, 10, 20, 50, 100].find((size) => last / size <= 7) ?? Math.ceil(last / 5);
  const ticks = Array.from({ length: Math.floor(last / step) + 1 }, (_, index) => index * step);

  const rule = s("line", { class: "rule", y1: y(1), y2: y(0) });
  const dot = s("circle", { r: 4 });
  const caption = s("text", { class: "caption", x: WIDTH - RIGHT, y: 11 });
  function point({ move_limit: n, win_rate: rate }) {
    for (const name of ["x1", "x2"]) rule.setAttribute(name, x(n));
    dot.setAttribute("cx", x(n));
    dot.setAttribute("cy", y(rate));
    caption.textContent = t("curvePoint", { n, rate: percent(rate) });
  }
  function pointAt({ clientX }) {
    const { left, width } = element.getBoundingClientRect();
    return nearest(({ move_limit: n }) => Math.abs(x(n) - ((clientX - left) / width) * WIDTH));
  }
  const own = nearest(({ move_limit: n }) => Math.abs(n - (limit ?? last)));
  const band = [
    ...through(({ interval }) => interval[1]),
    ...through(({ interval }) => interval[0]).reverse(),
  ];
  const element = s(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("curve"),
      onpointermove: (event) => point(pointAt(event)),
      onpointerleave: () => point(own),
      onclick: (event) => choose(pointAt(event).move_limit),
    },
    [0, 0.5, 1].map((rate) => [
      s("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(rate), y2: y(rate) }),
      s("text", { class: "rate", x: LEFT - 5, y: y(rate) + 3 }, `${100 * rate}%`),
    ]),
    ticks.map((moves) => s("text", { x: x(moves), y: HEIGHT - 5 }, moves)),
    s("polygon", { points: band }),
    s("polyline", { points: through(({ win_rate: rate }) => rate) }),
    [rule, dot, caption],
  );
  point(own);
  return element;
}
