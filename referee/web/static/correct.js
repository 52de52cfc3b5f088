// Corrections to a card, a slap or the counts.
import { $, act, clock, element, notice, shown, write } from "./common.js";

const [card, slap, count] = ["fix-card", "fix-slap", "fix-count"].map($);
let view = null;

export function openCorrections(latest) {
  view = latest;
  const round = view.rounds.at(-1);
  card.hidden = !($("nothing-yet").hidden = view.laid.length > 0);
  card.elements.card.value = "";
  card.elements.id.replaceChildren(
    ...view.laid.map((laid) => element("option", { value: laid.id }, `${clock(laid.t)} ${view.players[laid.player] ?? "Someone"}: ${shown(laid.card)}`)),
  );
  slap.hidden = !view.slap;
  count.hidden = !round;
  view.players.forEach((name, player) => {
    write(slap.elements[player], `${name} was first`);
    write(count.querySelectorAll("span")[player], name);
    count.elements[player].value = round?.cards[player] ?? "";
  });
  write($("correct-dialog").querySelector(".trouble"), "");
  $("correct-dialog").showModal();
}

async function send(event, id, changes) {
  event.preventDefault();
  const answer = await act("correct", { match: view.match, id, changes });
  if (!answer) return;
  $("correct-dialog").close();
  if (answer.warnings.length) notice(answer.warnings.join(" "));
}

card.onsubmit = (event) => send(event, Number(card.elements.id.value), { card: card.elements.card.value });
slap.onsubmit = (event) => send(event, view.slap.id, { player: Number(event.submitter.value) });
count.onsubmit = (event) => send(event, view.rounds.at(-1).id, { cards: [0, 1].map((n) => count.elements[n].valueAsNumber) });
count.oninput = ({ target }) => (count.elements[Number(target.name === "first")].value = 52 - target.valueAsNumber);
