// The page's text in the user's language.

import en from "./lang/en.js";
import zh from "./lang/zh.js";
import { recall, remember } from "./storage.js";

export const language = recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
const words = language === "zh" ? zh : en;

/** The text for a key, with each {name} filled in. A key with no text gives `otherwise`. */
export function t(key, values = {}, otherwise = key) {
  const text = (values.n === 1 && words[`${key}.one`]) || (words[key] ?? otherwise);
  return text.replace(/\{(\w+)\}/g, (mark, name) => spell(values[name] ?? mark));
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
