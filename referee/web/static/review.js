// Sends videos to be reviewed. The browser reads each from disk as it goes, so it may be of any size.
import { $, get, notice, write } from "./shared/common.js";
import { followJobs } from "./jobs.js";

const terms = await get("review-terms");
const limit = `${terms.mostBytes / 1e9} GB`;
let sending = 0;

async function send(files) {
  $("notices").replaceChildren();
  const seats = { first: $("first").value, second: $("second").value };
  for (const file of files) {
    if (file.size > terms.mostBytes) {
      notice(`${file.name} is over ${limit}: trim it first.`);
      continue;
    }
    sending += 1;
    try {
      const about = new URLSearchParams({ name: file.name, modified: file.lastModified / 1000, ...seats });
      const reply = await fetch(`review?${about}`, { method: "POST", body: file });
      if (!reply.ok) notice(await reply.text());
    } catch {
      notice(`${file.name} did not arrive: check that it is a file, and that the referee is still running.`);
    }
    sending -= 1;
  }
}

[$("first").value, $("second").value] = terms.players;
write($("rules"), `It is judged by the ${terms.rules}, as under Set up.`);
write($("limit"), limit);
if (terms.refusal) notice(terms.refusal);
else $("form").hidden = false;

$("swap").onclick = () => ([$("first").value, $("second").value] = [$("second").value, $("first").value]);
$("seats").oninput = () => $("notices").replaceChildren();
$("choose").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  send([...target.files]);
  target.value = "";
};
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault(); // or the browser would leave the page to play the video
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") send([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => sending && event.preventDefault());
followJobs($("jobs"), (job) => !job.match);
