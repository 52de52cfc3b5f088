const $ = (id) => document.getElementById(id);
const video = document.querySelector("video");
const LEAD = 1; // seconds before an event at which playing starts

if (video) {
  // A match that was broken off and resumed has a recording for each part.
  const parts = JSON.parse($("player").dataset.videos);
  let part = parts[0];
  let frameTime = 1 / 30;
  video.src = part.file;

  const show = (t) => {
    const wanted = parts.findLast((other) => other.began <= t) ?? parts[0];
    if (wanted !== part) video.src = (part = wanted).file;
    video.currentTime = Math.max(t - part.began, 0);
  };
  const step = (frames) => {
    video.pause();
    video.currentTime += frames * frameTime;
  };
  const setSpeed = () => (video.playbackRate = video.defaultPlaybackRate = $("slow").checked ? 0.25 : 1);
  // A video does not say its frame rate, so it is taken from the frames as they are shown.
  const gaps = [];
  const measure = (before) => video.requestVideoFrameCallback?.((_, frame) => {
    const gap = frame.mediaTime - before;
    if (!video.paused && gap > 0.004 && gap < 0.12 && gaps.push(gap) > 30) gaps.shift();
    if (gaps.length > 5) frameTime = [...gaps].sort((a, b) => a - b)[gaps.length >> 2];
    measure(frame.mediaTime);
  });
  measure(0);

  for (const button of document.querySelectorAll(".seek")) {
    button.addEventListener("click", () => {
      document.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.setAttribute("aria-current", "true");
      const still = "still" in button.dataset;
      show(Number(button.dataset.t) + (still ? 0.005 : -LEAD));
      if (still) video.pause();
      else video.play().catch(() => {});
    });
  }
  $("back").addEventListener("click", () => step(-1));
  $("forward").addEventListener("click", () => step(1));
  $("slow").addEventListener("change", setSpeed);
  video.addEventListener("timeupdate", () => ($("now").value = `${(part.began + video.currentTime).toFixed(2)} s`));
  video.addEventListener("error", () => ($("unplayable").hidden = false));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === ",") step(-1);
    if (event.key === ".") step(1);
    if (event.key.toLowerCase() === "s") $("slow").click();
  });
}
