// The words of the header and of notices.

export const en = {
  "mode.play": "Play",
  "mode.watch": "Watch",
  "mode.design": "Design",
  levels: "Levels",
  open: "Open",
  close: "Close",
  theme: "Light or dark",
  otherLanguage: "中文",
  compiling: "Compiling the engine for this computer. It takes up to a minute, and only once.",
  unreachable: "The server does not answer. Is tilelab serve still running?",
  nothingLost: "Your saved work is as you left it.",
  storageFailure: "This browser's storage is full or turned off, so a reload may lose your work. Download what you want to keep.",
  sentence: "{text}.",
};

export const zh = {
  "mode.play": "游玩",
  "mode.watch": "观看",
  "mode.design": "设计",
  levels: "关卡",
  open: "打开",
  close: "关闭",
  theme: "浅色或深色",
  otherLanguage: "EN",
  compiling: "正在为本机编译引擎，最多约一分钟，只需一次。",
  unreachable: "服务器没有响应。tilelab serve 还在运行吗？",
  nothingLost: "已保存的内容都还在。",
  storageFailure: "浏览器的存储空间已满或被禁用，刷新页面可能会丢失进度。请下载需要保留的内容。",
  sentence: "{text}。",
};
