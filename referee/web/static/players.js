// Who plays next: the remembered names, and the offer of an unfinished match.
import { $, act, element, fill, write } from "./shared/common.js";

const form = $("next-form");
const seats = [form.elements.first, form.elements.second];
let regulars = [];

export function openNextPlayers(view) {
  seats.forEach((seat, player) => (seat.value = view.settings.players[player]));
  $("ends-match").hidden = !view.begun || view.over;
  form.elements.forgetting.checked = false;
  write($("next-dialog").querySelector(".trouble"), "");
  showNames();
  $("next-dialog").showModal();
}

export function showPlayers(view) {
  regulars = view.regulars;
  fill($("regulars"), regulars, (names) => names.map((value) => element("option", { value })));
  if ($("next-dialog").open) showNames();
  $("offer").hidden = !view.offer;
  if (view.offer) write($("offer-text"), offered(view.offer));
}

function offered({ players, round, standing, when }) {
  const time = new Date(1000 * when).toLocaleTimeString([], { timeStyle: "short" });
  return `${players.join(" and ")} stopped at ${time}, in round ${round}.${standing ? ` ${standing}.` : ""}`;
}

function showNames() {
  const forgetting = form.elements.forgetting.checked;
  $("forgetting").hidden = !regulars.length;
  seats.forEach((seat, player) => {
    const pick = (name) => element("button", { type: "button", onclick: () => (forgetting ? act("forget-player", { name }) : sit(name, player)) }, forgetting ? `✕ ${name}` : name);
    fill($(`names${player}`), [regulars, forgetting], () => regulars.map(pick));
    [...$(`names${player}`).children].forEach((button, n) => (button.ariaPressed = String(regulars[n] === seat.value)));
  });
}

// Someone who is in the other seat changes places.
function sit(name, player) {
  if (seats[1 - player].value === name) seats[1 - player].value = seats[player].value;
  seats[player].value = name;
  showNames();
}

form.oninput = showNames;
form.onsubmit = async (event) => {
  event.preventDefault();
  if (await act("rematch", { players: seats.map((seat) => seat.value) })) $("next-dialog").close();
};
$("resume").onclick = () => act("offer", { resume: true });
$("decline").onclick = () => act("offer", { resume: false });
