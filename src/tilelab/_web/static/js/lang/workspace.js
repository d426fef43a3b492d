// The words of the levels that Design keeps.

export const en = {
  blankLevel: "New",
  tooLarge: "The editor takes boards of at most {n} × {n}.",
  asText: "As text",
  download: "Download",
  tryLevel: "Try it",
};

export const zh = {
  blankLevel: "新建",
  tooLarge: "编辑器最大支持 {n} × {n} 的棋盘。",
  asText: "文本",
  download: "下载",
  tryLevel: "试玩",
};
