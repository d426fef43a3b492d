// Starting the page: its header, and the three modes that share the window.

import { loadArt } from "./art/pieces.js";
import { Design } from "./design/design.js";
import { button, h, icon, iconButton } from "./dom.js";
import { catalog, loadCatalog, seeded } from "./levels.js";
import { showLibrary } from "./library.js";
import { complain, failureCard } from "./notices.js";
import { Opener } from "./opener.js";
import { Play } from "./play.js";
import { resumeScanning } from "./scanner.js";
import { recall, remember } from "./storage.js";
import { Watch } from "./watch.js";
import { language, switchLanguage, t } from "./words.js";

const root = document.documentElement;
const modes = {};
const tabs = {};
let current = null;

function applyTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = recall("theme") ?? (dark ? "dark" : "light");
}

function switchTheme() {
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

function reveal(name) {
  if (name !== current) modes[current]?.leave();
  current = name;
  for (const [other, { element }] of Object.entries(modes)) {
    element.hidden = other !== name;
    tabs[other].ariaCurrent = other === name ? "page" : null;
  }
  if (location.hash !== `#${name}`)
    history[location.hash ? "pushState" : "replaceState"](null, "", `#${name}`);
}

/** Open a level in a mode. `options.origin` says where it came from, and goes where it goes. */
function go(name, level, options = {}) {
  reveal(name);
  return modes[name].open(level, { ...options, origin: options.origin ?? { level } });
}

const addressedMode = () =>
  Object.keys(modes).find((name) => location.hash === `#${name}`) ?? "play";

function followAddress() {
  reveal(addressedMode());
  modes[current].enter(modes.play.game).catch(complain);
}

function pick(level) {
  const { element } = modes[current];
  const options = { player: "solver", origin: { level } };
  go(current, current === "watch" ? seeded(level) : level, options);
  // Else the focus returns to Levels, where Space would open the dialog again.
  element.querySelector(".cells").focus({ preventScroll: true });
}

function resume(game) {
  reveal("play");
  modes.play.resume(game);
}

/** Open the level of `tilelab serve FILE`, or go on with the game that was begun on it. */
function openServed({ opened, origin }) {
  const mode = opened.moves?.length ? "watch" : addressedMode();
  const game = mode === "play" && modes.play.gameOf(origin?.level ?? opened);
  if (game) resume(game);
  else go(mode, opened, { origin });
}

/** Load what the page cannot start without, for as long as the user cares to try again. */
async function insist(load) {
  try {
    await load();
  } catch {
    await new Promise((retry) => document.body.append(failureCard(t("unreachable"), retry)));
    document.querySelector(".failure").remove();
    await insist(load);
  }
}

function header(opener) {
  for (const name of Object.keys(modes)) {
    tabs[name] = h("a", { href: `#${name}` }, icon(name), t(`mode.${name}`));
  }
  const library = () => showLibrary({ open: pick, resume, present: modes.play.game });
  return h(
    "header",
    { class: "top" },
    h("span", { class: "brand" }, h("img", { src: "art/logo.svg", alt: "" }), "tilelab"),
    h("nav", { class: "tabs" }, Object.values(tabs)),
    h(
      "nav",
      { class: "tools" },
      button("levels", t("levels"), library),
      button("open", t("open"), () => opener.ask()),
      button(null, t("otherLanguage"), switchLanguage, {
        class: "round",
        lang: language === "zh" ? "en" : "zh",
      }),
      iconButton("theme", t("theme"), switchTheme),
    ),
  );
}

function passKey(event) {
  const typing = event.target.closest("input:not([type=range], [type=checkbox]), select, textarea");
  if (typing || event.altKey || event.defaultPrevented || document.querySelector("dialog")) return;
  modes[current].key(event);
}

async function start() {
  root.lang = language === "zh" ? "zh-Hans" : "en";
  applyTheme();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
  await insist(loadArt);
  await insist(loadCatalog);
  const opener = new Opener(go, () => current);
  Object.assign(modes, {
    play: new Play(go),
    watch: new Watch(go),
    design: new Design(go),
  });
  document.body.prepend(header(opener), ...Object.values(modes).map(({ element }) => element));
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", passKey);

  // A newly opened tab starts with the server's level; a reloaded one goes on where it was.
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (!catalog.opened || reloaded) followAddress();
  else openServed(catalog);
  resumeScanning(go);
}

start().catch(complain);
