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
