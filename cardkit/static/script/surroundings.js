// Fitting in with what is round the widget: the theme, and JupyterLab's pane and shortcuts.

import { recall, remember } from "./storage.js";

export function setTheme(root, isApp, chosen = recall("theme")) {
  const night = isApp
    ? matchMedia("(prefers-color-scheme: dark)").matches
    : document.body.dataset.jpThemeLight === "false";
  root.dataset.theme = chosen ?? (night ? "dark" : "light");
  if (isApp) document.documentElement.dataset.ckTheme = root.dataset.theme;
}

export function toggleTheme(root, isApp) {
  const theme = root.dataset.theme === "dark" ? "light" : "dark";
  remember("theme", theme);
  setTheme(root, isApp, theme);
}

// A notebook's cell stops it from sticking to the top of the screen.
export function bringIntoSight(banner, root) {
  const pane = root.closest(".jp-Notebook:not(body)")?.closest(".jp-WindowedPanel, .jp-Notebook");
  const { top, height } = root.getBoundingClientRect();
  const above = pane ? pane.getBoundingClientRect().top - top : 0;
  banner.style.translate = `0 ${Math.max(0, Math.min(above, height - banner.offsetHeight))}px`;
}

export function fitInLab(root, signal) {
  const themes = new MutationObserver(() => setTheme(root, false));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  // The widget is made before it is put in its cell, so the pane is looked for at each resize.
  const sizes = new ResizeObserver(() => {
    const pane = root.closest(".jp-Notebook");
    if (!pane?.clientHeight) return;
    sizes.observe(pane);
    root.style.setProperty("--vh", `${(pane.clientHeight - 24) / 100}px`);
  });
  sizes.observe(root);
  signal.addEventListener("abort", () => {
    themes.disconnect();
    sizes.disconnect();
  });

  // JupyterLab cancels this event on a text box in a cell's output, which makes Enter do nothing.
  root.addEventListener("beforeinput", (event) => event.stopPropagation(), true);
  // Its shortcuts are off in here, or typing would delete cells. Those that run a cell are handed on.
  root.addEventListener("keydown", (event) => {
    const cell = root.closest(".jp-Cell");
    if (!cell || event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    if (event.target.matches("textarea")) return;
    event.preventDefault();
    cell.focus({ preventScroll: true });
    cell.dispatchEvent(new KeyboardEvent("keydown", event));
  });
}
