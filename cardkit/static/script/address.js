// The page's address in the browser's history, so that Back, Forward and a reload work.
// A lobby's is in the URL too. Any other widget shares its URL, and has a slot in the history's state.
// The static site's is in the fragment, which is never sent to its host.

export class Address {
  constructor(slot, view, arrive, signal, isSite) {
    Object.assign(this, { slot, view, isSite, first: view().dataset.address, visits: view().dataset.visits });
    this.remembered = isSite ? this.wanted() : history.state?.[slot];
    // Only after a plain reload is it sure that the same person is here.
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    this.owner = (reloaded && history.state?.owner) || "";
    // An entry of the history that this page did not make has come from a link.
    addEventListener("popstate", () => arrive(this.wanted(), !history.state), { signal });
  }

  get inUrl() {
    return "inUrl" in this.view().dataset;
  }

  wanted() {
    if (this.isSite) return location.hash.slice(1);
    return history.state?.[this.slot] ?? (this.inUrl ? location.search.slice(1) : this.first);
  }

  // After every paint, once the kernel has heard where the browser is.
  show() {
    const { address, visits, owner } = this.view().dataset;
    const moved = history.state?.[this.slot] !== address;
    const isNew = moved && visits !== this.visits;
    this.visits = visits;
    if (!moved && history.state.owner === owner) return;
    const state = { ...history.state, [this.slot]: address, owner };
    history[isNew ? "pushState" : "replaceState"](state, "", this.url(address));
  }

  url(address) {
    if (this.isSite) return `${location.pathname}${address && "#"}${address}`;
    if (!this.inUrl || (!address && !history.state && location.search.includes("token="))) return location.href;
    if (address.startsWith("class=")) return `/teacher?${address}`;
    const path = location.pathname === "/teacher" ? "/" : location.pathname;
    return address ? `${path}?${address}` : path;
  }
}
