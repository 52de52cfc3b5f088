// The standings come ready made from the referee. This only renames or deletes a player, and keeps them up to date.
import { $, act } from "./shared/common.js";

if ($("unread")) location.reload(); // each look reads more of the logs
// A correction may have been made in another tab, or on the report that the reader has come back from.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => document.hidden || location.reload());

$("delete-player")?.addEventListener("click", async ({ target }) => {
  const { name, matches } = target.dataset;
  const theirs = matches === "1" ? "their match" : `all ${matches} of their matches`;
  const sure = confirm(`Delete ${name} for good, with the logs and videos of ${theirs}? Their opponents lose those results too.`);
  if (sure && (await act("delete-player", { name }))) location.replace("standings");
});

$("rename")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, others } = event.target.dataset;
  const to = event.target.elements.to.value;
  const merging = JSON.parse(others).some((other) => other.localeCompare(to.trim(), undefined, { sensitivity: "accent" }) === 0);
  if (merging && !confirm(`There is a player called ${to} already. Make ${name}'s matches theirs?`)) return;
  if (await act("rename-player", { name, to })) location.replace(`standings?${new URLSearchParams({ player: to })}`);
});
