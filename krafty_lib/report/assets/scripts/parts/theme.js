// The charts' colours. They are written into each chart, so that a saved one needs no style sheet.

const LIGHT = {
  paper: "#ffffff",
  ink: "#1b2430",
  soft: "#566070",
  rule: "#d9dde3",
  blank: "#eceef1",
  other: "#aab2bd",
  accent: "#1d5bab",
};
const DARK = {
  paper: "#14181e",
  ink: "#e9edf2",
  soft: "#aab4c2",
  rule: "#39414d",
  blank: "#262c35",
  other: "#6b7583",
  accent: "#8ab8f5",
};

export const theme = { ...LIGHT, isPrint: false };

export function useTheme({ isLight = false, isPrint = false } = {}) {
  // The page's own background also tells of a forced palette, which may be dark in a light scheme.
  const [red, green, blue] = getComputedStyle(document.body).backgroundColor.match(/[\d.]+/g);
  const isDark = !isLight && !isPrint && Number(red) + Number(green) + Number(blue) < 384;
  Object.assign(theme, isDark ? DARK : LIGHT, { isPrint });
  if (matchMedia("(forced-colors: active), (prefers-contrast: more)").matches)
    theme.soft = theme.ink;
}
