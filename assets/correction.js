// Adds to the form that corrects a transcript, which works without it: saving by keyboard, playing on
// from the same moment afterwards, marking the passage that is being said, and a warning before typing is lost.
const form = document.querySelector("#correction");
const [media, position] = [".player :is(audio, video)", ".player [type=range]"].map((it) => document.querySelector(it));
const stamps = [...form.querySelectorAll("[data-start]")];
let unsaved = Boolean(document.querySelector("[role=alert].problem:not([hidden])"));

form.addEventListener("input", () => (unsaved = true));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});

form.addEventListener("submit", () => {
  unsaved = false;
  form.elements.t.value = media?.paused === false ? position.value : "";
  sessionStorage.setItem("correcting", JSON.stringify([scrollY, document.activeElement.ariaLabel]));
});

// Saving loads the page again, and the librarian should be where they were.
const [top, label] = JSON.parse(sessionStorage.getItem("correcting")) ?? [];
sessionStorage.removeItem("correcting");
if (top !== undefined && new URLSearchParams(location.search).has("saved")) {
  [...form.elements].find((field) => label && field.ariaLabel === label)?.focus({ preventScroll: true });
  scrollTo({ top });
}

media?.addEventListener("timeupdate", () => {
  const now = stamps.findLast((stamp) => Math.floor(stamp.dataset.start / 1000) <= Number(position.value));
  for (const stamp of stamps) stamp.closest(".passage").classList.toggle("now", stamp === now);
});
