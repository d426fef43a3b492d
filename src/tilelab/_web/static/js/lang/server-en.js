// Clauses of the server's messages whose advice is for the command line, as the page puts them.
// server-zh.js says how they are matched.

export default {
  "if they are tiles, give `--empty {rest}":
    "if they are tiles, open the grid again and tick “0 is a tile”",
  "if one is there, show it at rest with nothing over it, or point it out with {flags}":
    "if one is there, show it at rest with nothing over it, or give its size below.",
  "give --rules {choices}": "choose them below",
};
