// Asks how many cards each player began with, when the referee did not see the match begin.
import { $, act, write } from "./shared/common.js";

const DECK = 52;
const form = $("first-deal");
const counts = [form.elements.first, form.elements.second];

export function showFirstDeal(view) {
  if (form.hidden && view.firstDeal) counts.forEach((count, player) => (count.value = view.firstDeal[player]));
  form.hidden = !view.firstDeal;
  view.players.forEach((name, player) => write($(`dealt${player}`), name));
}

counts.forEach((count, player) => (count.oninput = () => (counts[1 - player].value = DECK - count.value)));
form.onsubmit = (event) => {
  event.preventDefault();
  act("confirm-deal", { cards: counts.map((count) => Number(count.value)) });
  document.activeElement.blur(); // or the space bar would not count
};
