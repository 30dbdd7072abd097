// Taps go to the kernel and replies come back. A kernel that falls silent is noticed.

const PING_EVERY = 4000;
const SILENCE = 7000;
const IN_A_NOTEBOOK =
  "Is the kernel busy or stopped? If it was restarted, run this cell again: your game is under Save, in My things.";
const MADE_WAY = "This page made way for another of your tabs. Tap here to use it again: your game is saved.";

// Once for the whole page, whatever it holds: a second reload would cancel the first.
export function reload() {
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

export class Connection {
  // `lost` is given a sentence when the kernel falls silent, and `found` is called when it is back.
  // The static site has no kernel to lose, and tells of its own troubles.
  constructor(model, { isApp, isSite, isShown, lost, found, failed, signal }) {
    Object.assign(this, { model, isApp, isSite, isShown, lost, found, failed, waiting: new Map() });
    // Several views of one widget hear each other's replies.
    this.count = Math.floor(Math.random() * 1e12);
    const pinger = setInterval(() => this.ping(), PING_EVERY);
    document.addEventListener("visibilitychange", () => this.ping(), { signal });
    model.on("msg:custom", (reply) => this.receive(reply));
    signal.addEventListener("abort", () => {
      clearInterval(pinger);
      clearTimeout(this.silence);
    });
  }

  ping() {
    if (this.isSite || document.hidden || !this.isShown()) return;
    if (this.silence && this.isApp) reloadIfGone().then((madeWay) => madeWay && this.giveUp(MADE_WAY));
    this.send({ do: "ping" });
  }

  giveUp(why) {
    const advice = this.isApp ? "Tap here to reload: your game is saved." : IN_A_NOTEBOOK;
    this.isLost = true;
    this.lost(why ?? `Connection lost. ${advice}`);
  }

  // Resolves to the reply, which is empty if the message went astray.
  send(message) {
    if (!this.isSite) this.silence ??= setTimeout(() => this.giveUp(), SILENCE);
    const number = ++this.count;
    try {
      this.model.send({ ...message, number });
    } catch {
      this.giveUp();
    }
    return new Promise((resolve) => this.waiting.set(number, resolve));
  }

  receive(reply) {
    clearTimeout(this.silence);
    this.silence = null;
    // Replies come in order, so an earlier message that has none will never get one.
    for (const [number, resolve] of this.waiting.has(reply.number) ? this.waiting : []) {
      if (number > reply.number) break;
      this.waiting.delete(number);
      resolve(number === reply.number ? reply : {});
    }
    if (this.isLost) {
      this.isLost = false;
      this.found();
    }
    if (reply.error) this.failed(reply.error);
  }
}
