// "Transcribe next": plays just the utterance, and lets the hands stay on the keyboard.
const form = document.querySelector("form.utterance");
const [audio, text, replay] = ["audio", "textarea", ".replay"].map((name) => form.querySelector(name));
const SLOW = 0.7;

function play(rate = 1) {
  if (!audio) return;
  audio.currentTime = Number(audio.dataset.start);
  audio.playbackRate = rate;
  // A browser may refuse until a key has been pressed, and the button is then still there.
  audio.play().catch(() => {});
}

// The time events come four times a second, which would let the next word in.
function stopAtEnd() {
  if (audio.currentTime >= Number(audio.dataset.end)) audio.pause();
  else if (!audio.paused) setTimeout(stopAtEnd, 15);
}

if (audio) {
  audio.controls = false;
  audio.addEventListener("playing", stopAtEnd);
  audio.addEventListener("error", () => (replay.textContent = "The audio could not be loaded"));
  replay.hidden = false;
  replay.addEventListener("click", () => {
    play();
    text.focus();
  });
}
form.querySelector("#keys").hidden = false;
form.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") play(event.shiftKey ? SLOW : 1);
  else if (event.key !== "Enter" || event.target !== text) return;
  // A key that is still down from the last utterance must not pass this one unheard.
  else if (!event.repeat) form.requestSubmit(form.querySelector(`[value=${event.altKey ? "skip" : "save"}]`));
  event.preventDefault();
});
text.focus();
text.setSelectionRange(text.value.length, text.value.length);
play();
