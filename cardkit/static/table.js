// Shows the markup that Python makes, and sends taps back. No rule of any game is here.

const PING_EVERY = 4000;
const SILENCE = 7000;
const MADE_WAY = "This page made way for another of your tabs. Tap here to use it again: your game is saved.";
const ON_THE_FELT = ["tap", "move", "reveal", "carry_on", "again", "next", "restart"];

// Storage throws where a browser is set to block it; the table then just forgets.
function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(`cardkit ${key}`));
  } catch {
    return null;
  }
}

function remember(store, key, json) {
  try {
    window[store].setItem(`cardkit ${key}`, json);
  } catch {}
}

// Changes `old` into `fresh` in place, so that focus, drags and typing survive a redraw.
function morph(old, fresh) {
  const key = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;
  const spare = new Map();
  for (const node of old.childNodes) spare.set(key(node), [...(spare.get(key(node)) ?? []), node]);
  const wanted = [...fresh.childNodes].map((node) => {
    const twin = spare.get(key(node))?.shift();
    if (twin) update(twin, node);
    return twin ?? node;
  });
  for (const nodes of spare.values()) for (const node of nodes) node.remove();
  wanted.forEach((node, index) => {
    if (old.childNodes[index] !== node) old.insertBefore(node, old.childNodes[index] ?? null);
  });
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-own], [data-draft][data-typing]")) return;
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.matches("[type=range]:not(:active), [data-draft] input")) old.value = fresh.value;
  morph(old, fresh);
}

// The nearest button that lies in the arrow's direction.
function neighbour(from, buttons, [dx, dy]) {
  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = centre(from);
  const cost = (button) => {
    const [bx, by] = centre(button);
    const along = (bx - x) * dx + (by - y) * dy;
    return along > 20 ? along + 3 * Math.abs((bx - x) * dy + (by - y) * dx) : Infinity;
  };
  return [...buttons].filter((b) => cost(b) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}

function download(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// The clipboard API needs HTTPS, which a school's network does not have.
function copy(button) {
  button.previousElementSibling.select();
  if (document.execCommand("copy")) button.textContent = "Copied";
}

// Once for the whole page, whatever it holds: a second reload would cancel the first.
function reload() {
  if (window.cardkitReloading) return;
  window.cardkitReloading = true;
  location.reload();
}

// A slow kernel is waited for, and one that Voila has lost is replaced. True if it made way for another tab's.
async function reloadIfGone() {
  const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const answer = await fetch(`${baseUrl}api/kernels/${kernelId}`).catch(() => null);
  if (answer?.status === 404) reload();
  return answer?.status === 410;
}

function render({ model, el }) {
  el.innerHTML = `<div class="ck" data-lm-suppress-shortcuts="true">
    <div class="ck-alarm" role="alert" hidden></div><div></div>
    <div class="ck-unseen" aria-live="polite"></div></div>`;
  const root = el.firstElementChild;
  const [alarm, stage, voice] = root.children;
  const find = (selector) => stage.querySelector(selector);
  const revision = () => Number(find(".ck-page").dataset.revision);
  const slot = model.get("_slot") && `${location.pathname} ${model.get("_slot")}`;
  const home = location.pathname === "/teacher" ? "/" : location.pathname;
  let timer, timerFor, silence, firstClick, drawnFor, drawing, sliding, slideTo, shownAddress;
  let keyboard = false;

  function warn(kind, text) {
    alarm.textContent = text;
    alarm.dataset.kind = kind;
    alarm.hidden = !text;
    // A modal panel would cover the warning.
    if (text && kind === "lost") find("dialog")?.close();
  }

  function lost() {
    const advice = slot ? "Tap here to reload: your game is saved." : "Is the kernel busy or stopped?";
    warn("lost", `Connection lost. ${advice}`);
  }

  function beat() {
    if (document.hidden || !root.isConnected) return;
    if (silence && slot) reloadIfGone().then((madeWay) => madeWay && warn("lost", MADE_WAY));
    send("ping");
  }

  function send(action, extra = {}) {
    silence ??= setTimeout(lost, SILENCE);
    try {
      model.send({ do: action, revision: revision(), ...extra });
    } catch {
      lost();
    }
  }

  function receive(reply) {
    clearTimeout(silence);
    silence = null;
    if (alarm.dataset.kind === "lost") {
      warn("", "");
      drawing = sliding = timerFor = null;
      paint();
      send("resend");
    }
    if (reply.error) warn("error", `Something went wrong. ${reply.error} (Tap to hide.)`);
    if (reply.memo) {
      remember("sessionStorage", slot, reply.memo);
      remember("localStorage", slot, reply.memo);
    }
    if (reply.answers === "hello") stage.style.visibility = "";
    if (reply.answers === "download" && reply.data) download(reply.name, reply.data);
    if (reply.answers === "go" && sliding) slide();
    if (reply.answers === "drawn") showGraph(reply);
  }

  // One request at a time, so that a dragged slider never queues up stale positions.
  function slide() {
    sliding = slideTo != null;
    if (sliding) send("go", { arg: slideTo });
    slideTo = null;
  }

  function askForGraph() {
    const frame = find(".ck-graph");
    if (!frame || drawing) return;
    const box = frame.getBoundingClientRect();
    const dark = root.dataset.theme === "dark";
    const fresh = frame.firstChild && drawnFor === `${revision()} ${dark}`;
    if (fresh || !box.width || box.top > innerHeight || box.bottom < 0) return;
    drawing = true;
    send("draw", { dark });
  }

  function showGraph({ svg, alt, revision, dark }) {
    const frame = find(".ck-graph");
    drawing = false;
    drawnFor = `${revision} ${dark}`;
    if (!frame) return;
    const image = frame.firstChild ?? frame.appendChild(new Image());
    image.alt = alt ?? "The graph could not be drawn.";
    if (svg) image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    askForGraph();
  }

  const watcher = new IntersectionObserver(askForGraph);

  function paint() {
    const focused = stage.contains(document.activeElement) ? document.activeElement : null;
    const wasOnFelt = focused?.closest(".ck-felt, .ck-lobby, dialog");
    const template = document.createElement("template");
    template.innerHTML = model.get("_html");
    const shownRevision = find(".ck-page")?.dataset.revision;
    const lookedAt = find("[data-look]");
    const shownPage = find(".ck-page") && (find(".ck-page").dataset.key ?? "table");
    morph(stage, template.content);
    const page = find(".ck-page");
    if (shownPage && shownPage !== (page.dataset.key ?? "table")) root.scrollIntoView();
    if (shownPage && shownPage !== "table" && !page.dataset.key) {
      // So that a phone's Back button leads to the lobby, and not out of the app.
      if (slot && !history.state?.playing) history.pushState({ playing: true }, "");
    }
    // The address names the room or the puzzle, so that a reload comes back to it.
    const address = page.dataset.address ?? home;
    if (slot && address !== (shownAddress ?? home)) history.replaceState(history.state, "", address);
    shownAddress = address;
    const dialog = find("dialog");
    if (dialog && !dialog.open && dialog.isConnected) dialog.showModal();
    if (keyboard && wasOnFelt && !dialog) guideFocus(focused, page.dataset.revision !== shownRevision);
    const look = find("[data-look]");
    if (shownPage && look && look !== lookedAt) look.scrollIntoView({ block: "start", behavior: "smooth" });

    const notices = [...(dialog ?? stage).querySelectorAll("[data-say]")];
    const said = `${page.dataset.said} ${notices.map((one) => one.textContent).join(" ")}`;
    if (voice.textContent !== said) voice.textContent = said;

    // The browser sets the bots' pace, so a closed tab leaves nothing running.
    const waitFor = page.dataset.wait && page.dataset.revision;
    if (waitFor !== timerFor) {
      clearTimeout(timer);
      if (waitFor) timer = setTimeout(() => send("tick"), Number(page.dataset.wait));
      timerFor = waitFor;
    }
    watcher.disconnect();
    if (find(".ck-graph")) watcher.observe(find(".ck-graph"));
  }

  // Puts the keyboard on whatever is to be tapped next.
  function guideFocus(before, moved) {
    const holding = find(".ck-held[aria-pressed=true]");
    // Where several cards are picked, the keyboard stays among them.
    const picking = !moved && before.matches("[data-several] [aria-pressed]");
    if (picking) return;
    const steps = [".ck-hinted", ".ck-next", holding && ".ck-lit", ".ck-playable", ".ck-lit"];
    steps.push(".ck-held");
    const next = steps.map((step) => step && find(`.ck-felt ${step}`)).find(Boolean);
    if (find(".ck-refusal") && before.isConnected) return;
    (next ?? (before.isConnected ? before : find(".ck-felt button")))?.focus();
  }

  function setTheme() {
    const night = slot
      ? matchMedia("(prefers-color-scheme: dark)").matches
      : document.body.dataset.jpThemeLight === "false";
    root.dataset.theme = recall("localStorage", "theme") ?? (night ? "dark" : "light");
    if (slot) document.documentElement.dataset.ckTheme = root.dataset.theme;
  }

  alarm.addEventListener("click", () => {
    if (alarm.dataset.kind === "error") warn("", "");
    else if (slot) reload();
  });

  stage.addEventListener("click", (event) => {
    keyboard = event.detail === 0;
    if (event.target.matches("dialog")) {
      const box = event.target.getBoundingClientRect();
      if (event.clientX < box.left || event.clientX > box.right) send("panel");
      return;
    }
    const target = event.target.closest("[data-do]:not(form, input)");
    if (!target || target.getAttribute("aria-disabled") === "true") return;
    const action = target.dataset.do;
    if (target.dataset.sure && !confirm(target.dataset.sure)) return;
    if (action === "copy") return copy(target);
    if (action === "theme") {
      const theme = root.dataset.theme === "dark" ? "light" : "dark";
      remember("localStorage", "theme", JSON.stringify(theme));
      setTheme();
      root.dataset.theme = theme;
      askForGraph();
      return;
    }
    // The second half of a double click must not land on whatever the first half brought up.
    const click = `${action} ${ON_THE_FELT.includes(action) && revision()}`;
    if (event.detail < 2) firstClick = click;
    else if (click !== firstClick) return;
    send(action, { arg: target.dataset.arg });
  });

  stage.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const arg = event.submitter?.dataset.arg ?? form.dataset.arg;
    delete form.dataset.typing;
    send(form.dataset.do, { arg, form: Object.fromEntries(new FormData(form)) });
  });

  stage.addEventListener("input", ({ target }) => {
    // A note that is being typed stays with its move while the game goes on.
    target.closest("[data-draft]")?.toggleAttribute("data-typing", true);
    if (target.type !== "range") return;
    slideTo = target.value;
    if (!sliding) slide();
  });

  stage.addEventListener("change", ({ target }) => {
    const file = target.files?.[0];
    if (!file) return;
    const upload = (data) => {
      send(target.dataset.do, { arg: target.dataset.arg, form: { size: file.size, data } });
      target.value = "";
    };
    // An oversized message would vanish on the way, so only its size is sent.
    if (file.size > Number(target.dataset.limit)) return upload("");
    const reader = new FileReader();
    reader.onload = () => upload(reader.result.split(",")[1] ?? "");
    reader.onerror = () => warn("error", "That file could not be read. (Tap to hide.)");
    reader.readAsDataURL(file);
  });

  stage.addEventListener("cancel", ({ target }) => target.matches("dialog") && send("panel"), true);

  // JupyterLab cancels this event on a text box in a cell's output, which makes Enter do nothing.
  stage.addEventListener("beforeinput", (event) => event.stopPropagation(), true);

  stage.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !find("dialog")) find("[data-arg=cancel]")?.click();
    const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    const group = event.target.closest("[data-arrows]");
    if (!group || !ways[event.key] || !event.target.matches("button")) return;
    event.preventDefault();
    neighbour(event.target, group.querySelectorAll("button"), ways[event.key])?.focus();
  });

  if (slot) addEventListener("popstate", () => find("[data-do=lobby]") && send("lobby"));

  const themeWatcher = new MutationObserver(setTheme);
  themeWatcher.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  const pinger = setInterval(beat, PING_EVERY);
  document.addEventListener("visibilitychange", beat);
  model.on("change:_html", paint);
  model.on("msg:custom", receive);
  setTheme();
  paint();
  if (slot) {
    // A reload goes back to its game, but following the link again means the lobby.
    const followed = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    const tab = followed && find(".ck-games") ? null : recall("sessionStorage", slot);
    const form = { tab, last: recall("localStorage", slot) };
    if (form.tab) stage.style.visibility = "hidden";
    send("hello", { form });
  }

  return () => {
    [timer, silence].forEach(clearTimeout);
    clearInterval(pinger);
    document.removeEventListener("visibilitychange", beat);
    watcher.disconnect();
    themeWatcher.disconnect();
  };
}

export default { render };
