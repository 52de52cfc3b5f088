// Offers a rehearsal after the first set-up, and shows how one went.
import { $, act, write } from "./shared/common.js";

let offered = false;
let rehearsal = null;

export const offerRehearsal = () => (offered = true);

export function showRehearsal(view, screen) {
  rehearsal = view.rehearsal;
  offered &&= !view.begun && !rehearsal;
  const offering = offered && view.hasPicture && view.settings.rules.game === "spit";
  const over = Boolean(rehearsal?.verdict);
  $("rehearsal").hidden = screen !== "play" || !(offering || rehearsal);
  write($("rehearsal-title"), over ? (rehearsal.passed ? "This table works" : "This table needs a change") : rehearsal ? "A rehearsal: do only what I ask" : "Can you trust me?");
  write($("rehearsal-text"), over ? `${rehearsal.verdict} Deal again to play.` : rehearsal ? "" : "In two minutes I can show you what I see on your table, and what I miss.");
  write($("rehearse"), over ? "Try again" : "Try it on your table");
  $("rehearse").hidden = Boolean(rehearsal) && !over;
  $("rehearsal-case").hidden = !rehearsal?.hasCase;
  write($("leave-rehearsal"), over ? "Close" : rehearsal ? "Stop the rehearsal" : "Not now");
}

$("rehearse").onclick = () => act("rehearse");
$("leave-rehearsal").onclick = () => (rehearsal ? act("rematch") : (offered = false));
