// Shows the markup that Python makes, and sends taps back. No rule of any game is here.

import { Address } from "./address.js";
import { Connection, reload } from "./connection.js";
import { Drafts } from "./drafts.js";
import { landmarks, showWhatIsNew, stepAside } from "./eye.js";
import { copy, download, readUpload } from "./files.js";
import { guideFocus, onKey } from "./keyboard.js";
import { morph } from "./morph.js";
import { fly } from "./motion.js";
import { oldTickets } from "./storage.js";
import { bringIntoSight, fitInLab, setTheme, toggleTheme } from "./surroundings.js";
import { announce, offerVoice, readAloud } from "./voice.js";

export function render({ model, el, isSite }) {
  el.innerHTML = `<div class="ck" data-lm-suppress-shortcuts="true" tabindex="-1">
    <div class="ck-alarm" role="alert" hidden></div><div></div>
    <div class="ck-unseen" aria-live="polite"></div></div>`;
  el.classList.add("ck-widget");
  const root = el.firstElementChild;
  const [alarm, stage, region] = root.children;
  const find = (selector) => stage.querySelector(selector);
  const view = () => stage.firstElementChild;
  const revision = () => Number(find(".ck-page")?.dataset.revision);
  const slot = model.get("_slot");
  const isApp = Boolean(slot);
  const closing = new AbortController();
  const { signal } = closing;
  let address, timer, timerFor, firstClick, fingerX, sliding, slideTo;
  let keyboard = false;
  // While another widget is being used, such as a slider that moves this table, nothing scrolls.
  let attended = isApp;
  function attend({ target }) {
    attended = root.contains(target) || (isApp && !target.closest?.(".jupyter-widgets"));
  }
  for (const event of ["pointerdown", "keydown"]) document.addEventListener(event, attend, { capture: true, signal });
  const readTo = new Map(); // how far down each lesson was when it was left

  function warn(kind, text) {
    alarm.textContent = text;
    alarm.dataset.kind = kind;
    alarm.hidden = !text;
    // A modal panel would cover the warning.
    if (text) find("dialog")?.close();
    if (text) bringIntoSight(alarm, root);
  }

  const connection = new Connection(model, {
    isApp,
    isSite,
    signal,
    isShown: () => root.isConnected,
    lost: (why) => warn("lost", why),
    failed: (error) => warn("error", `Something went wrong. ${error} (Tap to hide.)`),
    found() {
      warn("", "");
      timerFor = null;
      paint();
      send("resend");
    },
  });
  const place = () => view().dataset.drafts || `${location.pathname} ${slot}`;
  const drafts = new Drafts(stage, place, send, paint);

  // For a program that drives the page, and must not act on one that is about to change.
  root.unanswered = new Set();

  async function send(action, extra = {}) {
    drafts.flush();
    const message = { do: action, revision: revision(), ...extra };
    root.unanswered.add(message);
    const reply = await connection.send(message);
    root.unanswered.delete(message);
    if (reply.data !== undefined) download(reply);
    return reply;
  }

  function openDialog() {
    const dialog = find("dialog");
    if (dialog && !dialog.open && dialog.isConnected && alarm.hidden) dialog.showModal();
    return dialog;
  }

  // The widget may be painted before it is put in the page, where alone a dialog can open.
  const attached = new ResizeObserver(openDialog);
  attached.observe(root);

  function paint() {
    const focused = stage.contains(document.activeElement) ? document.activeElement : null;
    const wasOnFelt = focused?.closest(".ck-felt, .ck-lobby, .ck-panel");
    const [shownView, shownRevision, before] = [view(), revision(), landmarks(stage)];
    if (view()?.dataset.drafts && find(".ck-reading")) readTo.set(place(), scrollY);
    const template = document.createElement("template");
    template.innerHTML = model.get("_html");
    morph(stage, template.content);
    drafts.restore();
    address?.show();

    const dialog = openDialog();
    if (keyboard && wasOnFelt && !find(".ck-panel")) guideFocus(stage, focused, revision() !== shownRevision);
    else if (focused && !focused.isConnected) (dialog ?? root).focus({ preventScroll: true });
    const fresh = [...landmarks(stage)].filter((element) => !before.has(element));
    if (attended && shownView && shownView !== view()) root.scrollIntoView();
    if (shownView !== view() && readTo.has(place())) scrollTo(0, readTo.get(place()));
    else if (attended && shownView) showWhatIsNew(fresh);
    for (const element of fresh) {
      if (element.matches(".ck-curtain") && !keyboard) stepAside(element, fingerX);
      if (element.matches(".ck-journeys") && shownView === view() && revision() !== shownRevision) fly(element);
    }
    announce(stage, region);
    timeTheBots();
  }

  // The browser sets the bots' pace, so a closed tab leaves nothing running.
  function timeTheBots() {
    const { wait } = find(".ck-page").dataset;
    const waitFor = wait && revision();
    if (waitFor === timerFor) return;
    clearTimeout(timer);
    if (waitFor) timer = setTimeout(() => send("tick"), Number(wait));
    timerFor = waitFor;
  }

  // One request at a time, so that a dragged slider never queues up stale positions.
  async function slide(action, to) {
    slideTo = to;
    if (sliding) return;
    sliding = true;
    for (let sent; sent !== slideTo; ) {
      sent = slideTo;
      await send(action, { arg: sent });
    }
    sliding = false;
  }

  const inBrowser = { copy, theme: () => toggleTheme(root, isApp), speak: () => readAloud(find(".ck-felt")) };

  stage.addEventListener("click", (event) => {
    keyboard = event.detail === 0;
    fingerX = event.clientX;
    if (event.target.matches(".ck-panel")) {
      const box = event.target.getBoundingClientRect();
      if (event.clientX < box.left || event.clientX > box.right) send("panel");
      return;
    }
    const target = event.target.closest("[data-do]:not(form, input)");
    if (!target || target.getAttribute("aria-disabled") === "true") return;
    const { do: action, arg, sure } = target.dataset;
    if (target.matches("a")) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for a new tab
      event.preventDefault();
    }
    if (sure && !confirm(sure)) return;
    if (inBrowser[action]) return inBrowser[action](target);
    // The second half of a double click must not land on whatever the first half brought up.
    const click = `${action} ${target.closest(".ck-steps, .ck-tools") ? "" : revision()}`;
    if (event.detail < 2) firstClick = click;
    else if (click !== firstClick) return;
    send(action, { arg });
  });
  stage.addEventListener("input", ({ target }) => target.type === "range" && slide(target.dataset.do, target.value));
  stage.addEventListener("change", ({ target }) => {
    if (!target.files?.length) return;
    readUpload(target).then(
      (form) => send(target.dataset.do, { arg: target.dataset.arg, form }),
      () => warn("error", "That file could not be read. (Tap to hide.)"),
    );
  });
  stage.addEventListener("keydown", (event) => onKey(event, stage));
  const close = ({ target }) => target.matches("dialog") && target.querySelector("[data-closes]").click();
  stage.addEventListener("cancel", close, true);
  alarm.addEventListener("click", () => {
    if (alarm.dataset.kind === "error") {
      warn("", "");
      paint();
    } else if (isApp) reload();
  });
  // Whoever wakes the phone may not be who put it down.
  function woken() {
    drafts.flush();
    if (find("[data-do=conceal]")) send("conceal");
    else if (isSite && address && !document.hidden) send("ping");
  }
  document.addEventListener("visibilitychange", woken, { signal });
  addEventListener("focus", () => isSite && address && send("ping"), { signal });

  async function arrive() {
    const coming = new Address(slot, view, (arg, link) => send("arrive", { arg, form: { link } }), signal, isSite);
    // Until the kernel has heard where the browser was, it may be showing another page.
    const { remembered: arg, owner } = coming;
    const elsewhere = arg !== undefined && (arg !== view().dataset.address || (owner && !view().dataset.owner));
    stage.style.visibility = elsewhere ? "hidden" : "";
    await send("hello", { arg, form: { tickets: oldTickets(), owner } });
    stage.style.visibility = "";
    address = coming;
    address.show();
  }

  model.on("change:_html", paint);
  setTheme(root, isApp);
  offerVoice(root, signal);
  paint();
  if (isApp) arrive();
  else fitInLab(root, signal);

  return () => {
    clearTimeout(timer);
    closing.abort();
    attached.disconnect();
  };
}

export default { render };
