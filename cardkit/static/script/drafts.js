// What is typed into a form stays in this browser, until the page has accepted it.
// A form with `data-live` is also sent as it is typed, to that action.

import { recall, remember } from "./storage.js";

const PAUSE = 400;

const fieldsOf = (form) => [...form.elements].filter((field) => field.name);
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const nameOf = (field) => (field.type === "radio" ? `${field.name}=${field.value}` : field.name);
const typedIn = (field) => (isTick(field) ? field.checked : field.value);

function isChanged(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (field.options)
    return (
      field.selectedIndex !==
      Math.max(
        [...field.options].findIndex((o) => o.defaultSelected),
        0,
      )
    );
  // A box of one line that has been emptied holds nothing to lose.
  const typed = field.type === "textarea" || (field.value && field.type !== "output");
  return typed && field.value !== field.defaultValue;
}

export class Drafts {
  // `place` names the page, and `send` resolves to the page's reply.
  constructor(stage, place, send, repaint) {
    Object.assign(this, { stage, place, send, repaint, held: new Map(), seen: new WeakSet(), restored: new WeakSet() });
    stage.addEventListener("input", ({ target }) => target.form && this.typed(target.form));
    stage.addEventListener("submit", (event) => {
      event.preventDefault();
      const form = event.target;
      const sure = event.submitter?.dataset.sure;
      if (sure && !confirm(sure)) return;
      this.submit(form, form.dataset.do, event.submitter?.dataset.arg ?? form.dataset.arg);
    });
  }

  keyOf({ dataset }) {
    const place = "everywhere" in dataset ? "" : this.place();
    // A shared tablet must not show one pupil what another has typed.
    return `draft ${this.stage.firstElementChild.dataset.who} ${place} ${dataset.do} ${dataset.arg ?? ""} ${dataset.key ?? ""}`;
  }

  typed(form) {
    const [key, fields] = [this.keyOf(form), fieldsOf(form)];
    const values = Object.fromEntries(fields.map((field) => [nameOf(field), typedIn(field)]));
    const worthKeeping = form.dataset.live || fields.some(isChanged);
    this.hold(key, worthKeeping ? { values } : undefined);
    if (worthKeeping) form.setAttribute("data-typed", "");
    else this.repaint(); // which puts back the hidden fields that the draft held on to
    if (form.dataset.live) this.sendSoon(form);
  }

  hold(key, draft) {
    if (draft) this.held.set(key, draft);
    else this.held.delete(key);
    // Where storage is blocked, the page's template asks before it is left.
    this.stage.toggleAttribute("data-at-risk", !remember(key, draft) && this.held.size > 0);
  }

  sendSoon(form) {
    if (this.waiting !== form) this.flush();
    clearTimeout(this.timer);
    this.waiting = form;
    // The page may have moved on, or changed hands, by the time that this is sent.
    this.typedOn = { key: this.keyOf(form), revision: Number(form.closest(".ck-page").dataset.revision) };
    this.timer = setTimeout(() => this.flush(), PAUSE);
  }

  // Called before anything else is sent, so that the page has heard the typing first.
  flush() {
    const form = this.waiting;
    this.waiting = null;
    clearTimeout(this.timer);
    if (form) this.submit(form, form.dataset.live, undefined, this.typedOn);
  }

  async submit(form, action, arg, { key, ...when } = { key: this.keyOf(form) }) {
    const sent = this.held.get(key);
    const fields = Object.fromEntries(new FormData(form));
    // Words that have waited here may be older than what their owner has since written elsewhere.
    if (this.restored.delete(form) && "about" in fields) fields.restored = true;
    const reply = await this.send(action, { arg, form: fields, ...when });
    if (!reply.done || this.held.get(key) !== sent) return;
    this.hold(key);
    // A form that has not been typed in shows whatever the page says.
    if (action !== form.dataset.live) form.reset();
    if (sent) this.repaint();
  }

  // After every paint.
  restore() {
    for (const form of this.stage.querySelectorAll("form")) {
      const key = this.keyOf(form);
      const isNew = !this.seen.has(form);
      this.seen.add(form);
      const draft = this.held.get(key) ?? (isNew && recall(key));
      if (!draft) continue;
      this.held.set(key, draft);
      form.setAttribute("data-typed", "");
      for (const field of fieldsOf(form)) {
        const value = draft.values[nameOf(field)];
        if (value !== undefined && value !== typedIn(field)) field[isTick(field) ? "checked" : "value"] = value;
      }
      if (isNew && form.dataset.live) {
        this.restored.add(form);
        this.sendSoon(form);
      }
    }
  }
}
