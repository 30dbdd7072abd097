// Puts the widget's script on the static site, with a worker in place of a kernel.
// The lobby is there from the start, and the latest tap on it waits until Python is ready.

import { render } from "../script/main.js";

const STALLED = 45000;
const SLOW = 700;
const KEEP_OFFLINE_AFTER = 3000; // so that its downloads do not hold up a first move

function openSite(el, status, unsaved, files) {
  const listeners = {};
  const values = { _html: el.firstElementChild.innerHTML, _slot: "site" };
  const worker = new Worker(files["worker.js"].url, { type: "module" });
  let early = {}; // the script's greeting, and the latest tap. Null once Python is ready
  let timer;
  let unanswered = 0;
  let askedToPersist = false;

  function tell(state, detail = "") {
    status.dataset.state = state;
    status.querySelector("small").textContent = detail;
  }

  function tellLater(state, wait) {
    clearTimeout(timer);
    timer = setTimeout(() => tell(state), wait);
  }

  // Else a browser may clear the site's storage when it is short of room, or after a week.
  function askToPersist() {
    if (!askedToPersist) navigator.storage?.persist?.().catch(() => {});
    askedToPersist = true;
  }

  function send(message) {
    if (early) {
      early[message.do === "hello" ? "greeting" : "tap"] = message;
      if (early.greeting.arg || early.tap) status.dataset.asked = early.greeting.arg ? "link" : "tap";
      return;
    }
    if (!unanswered++) tellLater("busy", SLOW);
    worker.postMessage(message);
  }

  function ready() {
    const waiting = Object.values(early);
    early = null;
    waiting.forEach(send);
    // There is none on plain http, and a private window may refuse. The site works all the same.
    setTimeout(() => navigator.serviceWorker?.register("offline.js").catch(() => {}), KEEP_OFFLINE_AFTER);
  }

  worker.onmessage = ({ data }) => {
    if (data.html) {
      values._html = data.html;
      listeners["change:_html"]();
      document.title = [...new Set([el.querySelector("h1")?.textContent ?? "cardkit", "cardkit"])].join(" · ");
    } else if (data.reply) {
      if (!--unanswered) {
        clearTimeout(timer);
        tell("");
      }
      if (data.reply.worked) askToPersist();
      unsaved.hidden = data.kept;
      unsaved.toggleAttribute("data-at-risk", data.atRisk);
      listeners["msg:custom"](data.reply);
    } else if (data.progress) {
      tell("loading");
      tellLater("failed", STALLED);
      status.querySelector("progress").value = 0.9 * data.progress;
    } else if (data.mark) {
      performance.mark(data.mark);
      clearTimeout(timer);
      if (data.mark === "ready") ready();
    } else {
      clearTimeout(timer);
      worker.terminate();
      unanswered = Number.POSITIVE_INFINITY; // so that no later tap changes what is told
      tell(data.state, data.state === "broken" ? data.detail : "");
    }
  };
  worker.onerror = () => worker.onmessage({ data: { state: early ? "failed" : "broken" } });
  const site = new URL(".", location.href);
  for (const file of Object.values(files)) file.url &&= new URL(file.url, site).href;
  worker.postMessage({ site: site.href, files });
  tellLater("failed", STALLED);

  // Going Back, the browser would scroll before the page has changed.
  history.scrollRestoration = "manual";
  addEventListener("beforeunload", (event) => document.querySelector("[data-at-risk]") && event.preventDefault());
  const on = (event, listener) => Object.assign(listeners, { [event]: listener });
  render({ model: { get: (name) => values[name], on, send }, el, isSite: true });
}

{
  const [el, status, unsaved, files] = ["site", "status", "unsaved", "files"].map((id) => document.getElementById(id));
  if (status.dataset.state === "loading") openSite(el, status, unsaved, JSON.parse(files.textContent));
}
