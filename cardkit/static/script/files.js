// Downloads, printouts, uploads and the clipboard.

export function download({ name, data, printed }) {
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  if (printed) return printOut(bytes, name.endsWith(".html") ? "text/html" : "text/plain");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// From the page itself, with all else hidden: asked to print a frame, some phones print its parent.
function printOut(bytes, type) {
  const text = new TextDecoder().decode(bytes);
  const printout = document.createElement("div");
  printout.className = "ck-printout";
  const inside = printout.attachShadow({ mode: "open" });
  if (type === "text/html") {
    const file = new DOMParser().parseFromString(text, type);
    inside.append(...file.head.querySelectorAll("style"), ...file.body.childNodes);
  } else {
    printout.style.whiteSpace = "pre-wrap";
    inside.append(text);
  }
  document.querySelector(".ck-printout")?.remove();
  document.body.append(printout);
  // A phone may lay the page out long after print() has returned, so it stays until the next tap.
  for (const event of ["pointerdown", "keydown", "popstate"]) {
    addEventListener(event, () => printout.remove(), { once: true });
  }
  print();
}

// Resolves to what a page's action takes as its form.
export function readUpload(input) {
  const [file] = input.files;
  return new Promise((resolve, reject) => {
    // An oversized message would vanish on the way, so only its size is sent.
    if (file.size > Number(input.dataset.limit)) return resolve({ size: file.size, data: "" });
    const reader = new FileReader();
    reader.onload = () => resolve({ size: file.size, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  }).finally(() => {
    input.value = "";
  });
}

// The clipboard API needs HTTPS, which a school's network does not have.
export function copy(button) {
  button.previousElementSibling.select();
  if (document.execCommand("copy")) button.textContent = "Copied";
}
