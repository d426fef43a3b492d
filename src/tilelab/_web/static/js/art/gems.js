// Cutting the nine gems: each is an outline, bevelled toward a flat top and lit from the upper left.

import { s } from "../dom.js";

function ring(corners, radii, turn = 0, centreY = 50) {
  return Array.from({ length: corners }, (_, index) => {
    const angle = (2 * Math.PI * (index + turn)) / corners;
    const radius = radii[index % radii.length];
    return [50 + radius * Math.sin(angle), centreY - radius * Math.cos(angle)];
  });
}

/** A symmetric outline, from its right half, clockwise. */
function mirrored(...half) {
  return [
    ...half,
    ...half
      .filter(([x]) => x !== 50)
      .map(([x, y]) => [100 - x, y])
      .reverse(),
  ];
}

/** In the order of the server's faces. A tone is hue, saturation and lightness. */
export const GEMS = [
  { tone: [353, 90, 55], outline: mirrored([76, 13], [87, 24], [87, 76], [76, 87]) },
  { tone: [46, 100, 53], outline: ring(10, [47, 27], 0, 54) },
  { tone: [213, 95, 56], outline: mirrored([73, 15], [93, 40], [50, 91]) },
  { tone: [138, 68, 44], outline: ring(6, [44]) },
  { tone: [277, 80, 61], outline: mirrored([55, 11], [93, 78], [88, 87]) },
  { tone: [26, 100, 54], outline: ring(14, [41]) },
  { tone: [180, 78, 46], outline: mirrored([50, 4], [86, 50], [50, 96]) },
  {
    tone: [325, 95, 72],
    outline: mirrored([50, 27], [62, 14], [80, 14], [93, 29], [91, 50], [50, 90]),
  },
  {
    tone: [225, 22, 80],
    outline: mirrored([65, 9], [65, 35], [91, 35], [91, 65], [65, 65], [65, 91]),
  },
];

export function gemColor(face, lighter = 0) {
  const [hue, saturation, lightness] = GEMS[face % GEMS.length].tone;
  return `hsl(${hue} ${saturation}% ${Math.min(96, lightness + lighter)}%)`;
}

function cut({ outline }, face) {
  const middle = outline.reduce((sum, [, y]) => sum + y, 0) / outline.length;
  const top = outline.map(([x, y]) => [50 + (x - 50) * 0.58, middle - 2 + (y - middle) * 0.58]);
  const facets = outline.map((from, index) => {
    const next = (index + 1) % outline.length;
    const to = outline[next];
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const light = (0.85 * dx - 0.52 * dy) / Math.hypot(dx, dy);
    const points = [from, to, top[next], top[index]];
    return s("polygon", { points, fill: gemColor(face, light * 19 - 1) });
  });
  const rim = { points: outline, "stroke-width": 5, "stroke-linejoin": "round" };
  const [glintX, glintY] = top.reduce((a, b) => (a[0] + a[1] < b[0] + b[1] ? a : b));
  return s(
    "g",
    { id: `gem-${face}` },
    s("polygon", { ...rim, stroke: "#000", opacity: 0.22, transform: "translate(0 3.5)" }),
    s("polygon", { ...rim, stroke: gemColor(face, -27) }),
    facets,
    s("polygon", { points: top, fill: gemColor(face, 3) }),
    s("polygon", { points: top, fill: "url(#sheen)" }),
    s("use", {
      href: "#twinkle",
      fill: "#fff",
      transform: `translate(${glintX} ${glintY}) scale(.7)`,
    }),
  );
}

export function gemSheet() {
  return s("svg", {}, s("defs", {}, GEMS.map(cut)));
}
