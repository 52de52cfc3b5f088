const $ = (id) => document.getElementById(id);
const LEAD = 1; // seconds before an event at which playing starts
const SLOW = 0.25;
// The whole video is in a file of its own, so its player stays hidden unless that loads.
const video = document.querySelector("#player video");
const playFrom = video && player();

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".seek");
  if (!button) return;
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  if (video && !$("player").hidden) playFrom(Number(button.dataset.t) - LEAD);
  else if ($(`event-${button.dataset.id}`)) {
    $(`event-${button.dataset.id}`).closest("details").open = true;
    $(`event-${button.dataset.id}`).scrollIntoView();
  }
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const box of document.querySelectorAll(".frame :checked")) box.checked = false;
});
for (const button of document.querySelectorAll(".slower")) {
  const clip = button.closest("figure").querySelector("video");
  button.hidden = false;
  button.addEventListener("click", () => {
    const slow = button.getAttribute("aria-pressed") === "false";
    button.setAttribute("aria-pressed", slow);
    clip.playbackRate = clip.defaultPlaybackRate = slow ? SLOW : 1;
    clip.play().catch(() => {});
  });
}

// Sets up the player, and returns a function that plays from a time.
function player() {
  // A match that was broken off and resumed has a recording for each part.
  const parts = JSON.parse($("player").dataset.videos);
  let part = parts[0];
  let frameTime = 1 / 30;
  video.addEventListener("loadedmetadata", () => ($("player").hidden = false));
  video.src = part.file;

  const step = (frames) => {
    video.pause();
    video.currentTime += frames * frameTime;
  };
  const setSpeed = () => (video.playbackRate = video.defaultPlaybackRate = $("slow").checked ? SLOW : 1);
  // A video does not say its frame rate, so it is taken from the frames as they are shown.
  const gaps = [];
  const measure = (before) => video.requestVideoFrameCallback?.((_, frame) => {
    const gap = frame.mediaTime - before;
    if (!video.paused && gap > 0.004 && gap < 0.12 && gaps.push(gap) > 30) gaps.shift();
    if (gaps.length > 5) frameTime = [...gaps].sort((a, b) => a - b)[gaps.length >> 2];
    measure(frame.mediaTime);
  });
  measure(0);

  $("back").addEventListener("click", () => step(-1));
  $("forward").addEventListener("click", () => step(1));
  $("slow").addEventListener("change", setSpeed);
  video.addEventListener("timeupdate", () => ($("now").value = `${(part.began + video.currentTime).toFixed(2)} s`));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
    if (event.key === ",") step(-1);
    if (event.key === ".") step(1);
    if (event.key.toLowerCase() === "s") $("slow").click();
  });

  return (t) => {
    const wanted = parts.findLast((other) => other.began <= t) ?? parts[0];
    if (wanted !== part) video.src = (part = wanted).file;
    video.currentTime = Math.max(t - part.began, 0);
    video.play().catch(() => {});
    $("player").scrollIntoView({ block: "nearest" });
  };
}
