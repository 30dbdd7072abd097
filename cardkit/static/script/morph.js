// Changes `old` into `fresh` in place, so that focus, drags and typing survive a redraw.
export function morph(old, fresh) {
  // A button that is held down, or has the focus, must not become one for another action.
  const key = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.do ?? ""}`;
  const spare = new Map();
  for (const node of old.childNodes) {
    if (!spare.has(key(node))) spare.set(key(node), []);
    spare.get(key(node)).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const twin = spare.get(key(node))?.shift();
    if (twin && !twin.isEqualNode(node)) update(twin, node);
    return twin ?? node;
  });
  for (const nodes of spare.values()) for (const node of nodes) node.remove();
  wanted.forEach((node, index) => {
    if (old.childNodes[index] !== node) old.insertBefore(node, old.childNodes[index] ?? null);
  });
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...old.attributes]) {
    const browsers = name === "open" || name === "data-aside";
    if (!browsers && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.matches("[type=range]:not(:active)")) old.value = fresh.value;
  morph(old, fresh);
}
