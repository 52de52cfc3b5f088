// Asks how many cards each player began with, when the referee did not see the match begin.
import { $, act, write } from "./shared/common.js";

const DECK = 52;
const form = $("first-deal");
const counts = [form.elements.first, form.elements.second];
let offered = null; // only a new suggestion replaces what has been typed

export function showFirstDeal(view) {
  if (view.firstDeal && String(view.firstDeal) !== offered) counts.forEach((count, player) => (count.value = view.firstDeal[player]));
  offered = String(view.firstDeal);
  form.hidden = !view.firstDeal;
  view.players.forEach((name, player) => write($(`dealt${player}`), name));
}

counts.forEach((count, player) => (count.oninput = () => (counts[1 - player].value = DECK - count.value)));
form.onsubmit = (event) => {
  event.preventDefault();
  act("confirm-deal", { cards: counts.map((count) => Number(count.value)) });
  document.activeElement.blur(); // or the space bar would not count
};
