// Playing by keyboard: the arrows move between buttons, and focus goes to the next thing to tap.

const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TAPPABLE = "button, [role=button]";

export function centreOf(element) {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

// The nearest button that lies in the arrow's direction.
function neighbour(from, buttons, [dx, dy]) {
  const [x, y] = centreOf(from);
  const cost = (button) => {
    const [bx, by] = centreOf(button);
    const along = (bx - x) * dx + (by - y) * dy;
    return along > 12 ? along + 3 * Math.abs((bx - x) * dy + (by - y) * dx) : Infinity;
  };
  return [...buttons].filter((b) => cost(b) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}

export function onKey(event, stage) {
  const { key, target } = event;
  const cancel = stage.querySelector("[data-arg=cancel]");
  if (key === "Escape" && cancel && !stage.querySelector(".ck-panel")) {
    event.preventDefault();
    cancel.click();
  } else if ((key === "Enter" || key === " ") && target.matches("[role=button]")) {
    event.preventDefault();
    target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else if (WAYS[key] && target.matches(TAPPABLE) && target.closest("[data-arrows]")) {
    event.preventDefault();
    neighbour(target, target.closest("[data-arrows]").querySelectorAll(TAPPABLE), WAYS[key])?.focus();
  }
}

export function guideFocus(stage, before, moved) {
  const find = (selector) => stage.querySelector(selector);
  // Where several cards are picked, the keyboard stays among them.
  const picking = !moved && before.matches("[data-several] [aria-pressed]");
  if (picking || (find(".ck-refusal") && before.isConnected)) return;
  const holding = find(".ck-held[aria-pressed=true]");
  // The curtain takes it, not its button: a second Enter must not show the next player's hand.
  const steps = [".ck-curtain", ".ck-hinted", ".ck-next", holding && ".ck-lit", ".ck-playable", ".ck-lit"];
  const next = [...steps, "button.ck-held"].map((step) => step && find(`.ck-felt ${step}`)).find(Boolean);
  // With nothing to tap, the felt keeps the focus until there is something.
  if (next || before.isConnected) (next ?? before).focus();
  else find(".ck-felt")?.focus({ preventScroll: true });
}
