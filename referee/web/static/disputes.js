// Turns a report that the referee serves into one that can be argued with. After a correction it is made afresh.
import { element, get, post } from "./shared/common.js";
import { openCorrections } from "./correct.js";
import { followJobs } from "./jobs.js";

const match = decodeURIComponent(location.pathname.split("/").at(-2));
const address = (path) => new URL(path, import.meta.url).href;
const all = (selector) => [...document.querySelectorAll(selector)];
const button = (text, work) => element("button", { className: "act", onclick: () => attempt(work) }, text);
const dispute = (correction) => post(address("dispute"), { match, ...correction });

const whyTitle = element("h2", {});
const whyText = element("p", {});
const whyWorking = element("pre", {});
const whyFold = element("details", {}, element("summary", {}, "My working"), whyWorking);
const why = element("dialog", { id: "why" }, whyTitle, whyText, whyFold, button("Close", () => why.close()));
document.body.append(why);

async function attempt(work) {
  try {
    await work();
  } catch (error) {
    show("That did not work", error.message);
  }
}

function show(title, text, working = "") {
  whyTitle.textContent = title;
  whyText.textContent = text;
  whyWorking.textContent = working;
  Object.assign(whyFold, { hidden: !working, open: false });
  why.showModal();
  why.scrollTop = 0;
}

async function explain(id) {
  const { event, short, working } = await get(`why/${id}`);
  show(event, short, working);
}

async function correct(id) {
  let changed = false;
  const send = async (correction) => {
    const answer = await dispute(correction);
    changed = true;
    return answer;
  };
  await openCorrections({ load: () => get("correctable"), send, id });
  if (changed) reload();
}

// A browser comes back to the same place in the page, but not to the same ticks.
function reload() {
  sessionStorage.setItem("every play", document.getElementById("plays").checked);
  location.reload();
}

async function share() {
  const link = document.getElementById("share");
  const words = link.textContent;
  Object.assign(link, { disabled: true, textContent: "Cutting the clips…" });
  try {
    const file = await get("share");
    element("a", { href: URL.createObjectURL(file), download: link.dataset.name }).click();
  } finally {
    Object.assign(link, { disabled: false, textContent: words });
  }
}

document.getElementById("plays").checked = sessionStorage.getItem("every play") === "true";
document.getElementById("dispute").onclick = () => attempt(() => correct(null));
document.getElementById("share").onclick = () => attempt(share);
for (const maker of all("[data-make]")) maker.onclick = () => attempt(() => post(address("make-file"), { match, kind: maker.dataset.make }));
followJobs(document.getElementById("jobs"), (job) => job.match === match);

// The recording may have been off at that moment.
const hideIfMissing = (image) => image.complete && !image.naturalWidth && (image.closest(".frame").hidden = true);
for (const image of all(".frame img")) {
  image.onerror = () => hideIfMissing(image);
  hideIfMissing(image);
}

for (const item of all("[data-correction]")) {
  item.append(button("Undo", () => dispute({ id: Number(item.dataset.correction), changes: { undone: true } }).then(reload)));
}
attempt(async () => {
  const changeable = new Set((await get("correctable")).events.map(({ id }) => id));
  for (const place of all("article, #timeline li:has(.seek)")) {
    const id = Number(place.querySelector(".seek").dataset.id);
    const buttons = [
      !place.matches(".round, .result, .unseen") && button("Why?", () => explain(id)),
      changeable.has(id) && button("Dispute", () => correct(id)),
    ];
    place.append(element("div", { className: "acts" }, ...buttons.filter(Boolean)));
  }
});
