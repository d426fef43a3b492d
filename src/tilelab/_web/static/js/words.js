// The page's text in the user's language.

import en from "./lang/en.js";
import serverEn from "./lang/server-en.js";
import serverZh from "./lang/server-zh.js";
import zh from "./lang/zh.js";
import { recall, remember } from "./storage.js";

export const language = recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
const words = language === "zh" ? zh : en;
const BLANK = /\{(\w+)\}/g;

/** The text for a key, with each {name} filled in. A key with no text gives `otherwise`. */
export function t(key, values = {}, otherwise = key) {
  const text = (values.n === 1 && words[`${key}.one`]) || (words[key] ?? otherwise);
  return text.replace(BLANK, (mark, name) => spell(values[name] ?? mark));
}

function patternOf(clause) {
  const literal = clause.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  const blank = (_, name) => `(?<${name}>${name === "n" ? "[\\d,.]+" : ".+?"})`;
  return new RegExp(`^${literal.replace(BLANK, blank)}$`);
}

const clauses = Object.entries(language === "zh" ? serverZh : serverEn).map(([theirs, ours]) => [
  patternOf(theirs),
  ours,
]);

function rewordedClause(clause) {
  for (const [pattern, ours] of clauses) {
    const found = pattern.exec(clause);
    if (found) return ours.replace(BLANK, (_, name) => rewordedClause(found.groups[name]));
  }
  return clause;
}

/** A message of the server in the page's words. A clause that the page does not know stays. */
export function reworded(message) {
  const each = (part) => part.split(": ").map(rewordedClause).join(t("colon"));
  return message.split("; ").map(each).join(t("semicolon"));
}

export function spell(value) {
  return typeof value === "number" ? value.toLocaleString(language) : value;
}

export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

export function switchLanguage() {
  remember("language", language === "zh" ? "en" : "zh");
  location.reload();
}
