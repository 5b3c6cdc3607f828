// The Teach page's keys, and the upload of examples.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.closest("input, textarea, select")) return;
  const control = all(".teach [aria-keyshortcuts]").find((candidate) =>
    candidate.getAttribute("aria-keyshortcuts").toLowerCase().split(" ").includes(event.key.toLowerCase()));
  if (!control) return;
  event.preventDefault();
  control.click();
});

// The page can arrive before the filter has learned the last answer. Its figure is then brought up to date.
async function followLearning(pause) {
  const shown = document.querySelector("[data-learning]");
  if (!shown || pause > 60_000) return;
  await new Promise((resolve) => setTimeout(resolve, pause));
  const html = await part(location.href).catch(() => ""); // the figure that is shown will do
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(".learning");
  if (!fresh) return;
  shown.replaceChildren(...fresh.children);
  shown.toggleAttribute("data-learning", fresh.hasAttribute("data-learning"));
  followLearning(2 * pause);
}
followLearning(400);

// A large file is sent compressed, since a request to Lambda holds only about 4 MB of it.
const largestUpload = 4_000_000;

on("submit", "[data-compress]", async (event, form) => {
  const field = form.querySelector("[type=file]");
  const [file] = field.files;
  if (event.defaultPrevented || file.size <= largestUpload) return;
  event.preventDefault();
  const packed = await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  if (packed.size > largestUpload) {
    event.submitter?.classList.remove("busy");
    toast("This file is too large for the page. The command “feedme examples add” can take it.");
    return;
  }
  const chosen = new DataTransfer();
  chosen.items.add(new File([packed], `${file.name}.gz`));
  field.files = chosen.files;
  form.submit();
});
