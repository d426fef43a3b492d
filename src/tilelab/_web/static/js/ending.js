// The card that says how a game ended, and offers the ways to go on.

import { post } from "./api.js";
import { gemPicture } from "./art/pieces.js";
import { button, h, iconButton, show } from "./dom.js";
import { bundledAs, catalog, optionsOf } from "./levels.js";
import { complain } from "./notices.js";
import { spell, t } from "./words.js";

/** Says what the end of the game added to its score or took from it, once the server has told. */
function endPoints(record, { family, score, moves_left: n }) {
  const element = h("div", { class: "end-points" });
  const line = (label, points) => h("p", {}, h("span", {}, t(label)), h("b", {}, points));
  const explain = ({ points }) => {
    if (!points) return;
    const kind = points < 0 ? "penalty" : "bonus";
    const { scoring, move_bonus: each } = optionsOf(record);
    show(
      element,
      line("end.played", spell(score - points)),
      line(`end.${kind}`, (points < 0 ? "−" : "+") + spell(Math.abs(points))),
      h("small", {}, t(`end.${family === "tap" ? scoring : "moves"}.${kind}`, { n, each })),
    );
  };
  if (family !== "link") post("_ending", { level: record }).then(explain, complain);
  return element;
}

/** `open` is called with the next bundled level. */
export function endingCard(record, position, { rewind, restart, deal, open, dismiss }) {
  const { outcome, family, score, moves_played: played, max_combo: combo } = position;
  const index = catalog.levels.indexOf(bundledAs(record));
  const following = outcome === "won" && index >= 0 && catalog.levels[index + 1];
  const facts = [t("movesPlayed", { n: played }), combo > 1 && t("bestCombo", { n: combo })];
  const lost = outcome !== "won" && played > 0;
  return h(
    "div",
    { class: `card ${outcome}` },
    iconButton("close", t("close"), dismiss),
    outcome === "won" && h("div", { class: "trophy" }, [2, 1, 0].map(gemPicture)),
    h("h2", {}, t(`outcome.${outcome}`)),
    family !== "link" && h("b", { class: "total" }, spell(score)),
    endPoints(record, position),
    h("p", {}, facts.filter(Boolean).join(" · ")),
    h(
      "nav",
      {},
      lost && family === "link" && button("undo", t("rewind"), rewind),
      lost && button("restart", t("tryAgain"), restart),
      button("new", t("newBoard"), deal, { class: following ? "" : "primary" }),
      following &&
        button("play", t("nextLevel"), () => open(following.level), { class: "primary" }),
    ),
  );
}
