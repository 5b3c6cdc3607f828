// Every page works without script. The files of this folder are served as one module, in order of name.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) listener(event, target);
  });
}

let toastTimer;
function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 6000);
}

// part asks the server for a piece of a page, and throws a sentence if there is none.
async function part(url, options) {
  const response = await fetch(url, { ...options, headers: { "FeedMe-Part": "1" } }).catch(() => {
    throw new Error("FeedMe could not be reached, so nothing was changed.");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}
