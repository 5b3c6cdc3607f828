// Thumbs, and the reports that an alert was opened.

// Ratings go one at a time, so that quick presses count in the order that they were made.
let ratings = Promise.resolve();
function inTurn(send) {
  ratings = ratings.then(send).catch((error) => toast(error.message));
}

// showRating updates the alert that an element is in from the thumbs that the server has sent.
function showRating(element, html) {
  const alert = element.closest("[data-alert]");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-thumbs]");
  if (!alert) return;
  const standing = fresh.hasAttribute("data-implicit") ? "opened" : fresh.dataset.tally;
  alert.querySelector(".opened").textContent = standing ? ` · ${standing}` : "";
  // The buttons stay where they are, so that the focus does too.
  all("[data-thumbs] button", alert).forEach((button, i) => {
    const { attributes } = all("button", fresh)[i];
    for (const name of ["formaction", "aria-pressed"]) button.setAttribute(name, attributes[name].value);
  });
}

on("submit", "[data-thumbs]", (event, form) => {
  event.preventDefault();
  const pressed = event.submitter;
  inTurn(async () => {
    showRating(form, await part(pressed.formAction, { method: "POST", keepalive: true }));
    form.closest(".alert").classList.add("rated");
  });
});

// Opening an alert is reported at once. If the reader then leaves this tab, so is the time until they are back.
let reading;
const longestRead = 30 * 60 * 1000; // after longer they were probably elsewhere
const report = (url, fields) => part(url, { method: "POST", keepalive: true, body: new URLSearchParams(fields) });

for (const type of ["click", "auxclick"]) {
  on(type, "[data-opened]", (event, link) => {
    if (event.button > 1) return;
    reading = { url: link.dataset.opened, since: Date.now() };
    if (link.target) inTurn(async () => showRating(link, await report(link.dataset.opened)));
    else navigator.sendBeacon(link.dataset.opened); // this page is about to go
  });
}

document.addEventListener("visibilitychange", () => {
  if (!reading) return;
  const { url, since, left } = reading;
  const ms = Date.now() - since;
  reading = document.hidden && ms < 2000 ? { url, since, left: true } : undefined;
  if (left && ms < longestRead) inTurn(() => report(url, { ms }));
});

// A one-tap link acts once a person is looking at it, which a page that was only preloaded is not.
function oneTap() {
  const control = document.querySelector("[data-one-tap]");
  if (!control || document.hidden || document.prerendering) return;
  delete control.dataset.oneTap;
  if (control.href) {
    navigator.sendBeacon(control.dataset.opened);
    location.replace(control.href);
  } else {
    // Going back must show the result, and not rate again.
    history.replaceState(null, "", control.formAction.replace(/\/\w+$/, ""));
    control.click();
  }
}
oneTap();
document.addEventListener("visibilitychange", oneTap);
document.addEventListener("prerenderingchange", oneTap);
