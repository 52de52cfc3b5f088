// The form for every kind of correction. Any page can use it: it builds its own dialog, and brings its own styles.
//
//   openCorrections({ load, send, id })
//
// `load()` resolves to what web/correctable.py makes of the log. `send({ id, changes, reason }, log)` makes one
// correction, and resolves to `{ warnings }` or throws an Error to show. `id` is an event to begin with, if any.
// It resolves when the dialog has been closed.
import { clock, element } from "./shared/common.js";

const CARDS_IN_A_DECK = 52;
const RESULTS = ["start", "slap", "deal", "round_end", "match_end"];
const TABS = { cards: "A card or a call", results: "A slap, the counts, the winner or the names", missed: "Something you missed", undo: "Undo a correction" };
// What can be added, and the fields that describe it.
const MISSED = {
  slap: ["The slap", "player", "pile"],
  play: ["A card that was played", "player", "card", "pile"],
  spit: ["A spit", "player", "card", "pile"],
  foul: ["A foul in the centre", "player", "card", "pile"],
  tableau_foul: ["A foul in a player's own piles", "player", "card", "on"],
  late: ["A card that lost the race", "player", "card", "pile"],
  take_back: ["A card that was taken back", "pile"],
  move: ["A move in a player's own piles", "player", "card", "on"],
  round_end: ["The end of the round", "player", "cards"],
  match_end: ["The end of the match", "player"],
};
const SEATS = ["At the bottom, or the left", "At the top, or the right"];
const WHO = { slap: "Who was first?", round_end: "Who went out?", match_end: "Who won?" };

const body = element("div", {});
const trouble = element("p", { className: "trouble", role: "alert" });
const closer = element("button", { className: "close", onclick: () => dialog.close() }, "Close");
const title = element("h2", { id: "correct-title" }, "Put something right");
const dialog = element("dialog", { id: "correct-dialog" }, element("header", {}, title, closer), body, trouble);
dialog.setAttribute("aria-labelledby", title.id);
document.head.append(element("link", { rel: "stylesheet", href: new URL("correct.css", import.meta.url) }));
document.body.append(dialog);
let source = null;
let log = null;

export async function openCorrections({ load, send, id = null }) {
  source = { load, send };
  log = await load();
  const chosen = log.events.find((event) => event.id === id);
  if (!dialog.open) dialog.showModal();
  showTab(chosen ? tabOf(chosen) : likeliestTab(), id);
  return new Promise((closed) => (dialog.onclose = closed));
}

const tabOf = (event) => (RESULTS.includes(event.type) ? "results" : "cards");
const likeliestTab = () => (log.slapMissed ? "missed" : log.inRound ? "cards" : "results");
const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);
const labelled = (text, ...controls) => element("label", {}, element("span", {}, text), ...controls);
const sentence = (text) => element("p", {}, text);

function showTab(tab, id = null) {
  const tabs = Object.entries(TABS).map(([name, text]) => button(text, () => showTab(name), { ariaPressed: String(name === tab) }));
  const events = tab === "missed" ? log.events : log.events.filter((event) => tabOf(event) === tab);
  let panel = sentence("Nothing has been played yet.");
  if (tab === "undo") panel = undoList();
  else if (events.length) panel = tab === "missed" ? additionForm(events) : changeForm(events, id);
  trouble.textContent = "";
  body.replaceChildren(element("div", { className: "tabs" }, ...tabs), panel);
  tabs[Object.keys(TABS).indexOf(tab)].focus();
}

function choice(name, options, value) {
  const select = element("select", { name }, ...options.map(([key, text]) => element("option", { value: key }, text)));
  if (value !== undefined) select.value = value ?? "";
  return select;
}

function eventChoice(events, id) {
  const rounds = new Map(events.map(({ round }) => [round, element("optgroup", { label: `Round ${round}` })]));
  for (const event of events) rounds.get(event.round).append(element("option", { value: event.id }, `${clock(event.t)} ${event.text}`));
  const select = element("select", { name: "id" }, ...rounds.values());
  if (id !== null) select.value = id;
  return select;
}

function changeForm(events, id) {
  const which = eventChoice(events, id);
  const fields = element("div", {});
  const chosen = () => events.find((event) => event.id === Number(which.value));
  const form = element("form", {}, labelled("Which?", which), fields);
  const change = (changes) => correct(chosen().id, changes, form);
  which.onchange = () => {
    const event = chosen();
    const names = ["card", "player", "pile", "cards", "players"].filter((name) => event.changeable.includes(name));
    const save = names.length ? [element("button", { className: "main" }, "Save the change")] : [];
    const buttons = element("div", { className: "buttons" }, ...save, ...verdicts(event).map(([text, changes]) => button(text, () => change(changes()))));
    fields.replaceChildren(...names.map((name) => field(name, event.type, event, event)), reasonField(), buttons);
  };
  // Some verdicts need no field. A foul needs its player, who may not have been seen.
  const verdicts = (event) => [
    ["overruled", event.waived ? "Reinstate the call" : "Overrule the call", () => ({ overruled: !event.waived })],
    ["foul", "It was a foul", () => ({ ...differences(form, event), foul: true })],
    ["players", "Swap the names", () => ({ players: [...event.players].reverse() })],
    ["removed", "It never happened", () => ({ removed: true })],
  ].filter(([name]) => event.changeable.includes(name) || (name === "overruled" && event.waived)).map((verdict) => verdict.slice(1));
  form.onsubmit = (submit) => {
    submit.preventDefault();
    const changes = differences(form, chosen());
    if (Object.keys(changes).length) change(changes);
    else if (chosen().cards && !answers(form).cards) trouble.textContent = "Give both counts.";
    else if (chosen().cards) change({ cards: chosen().cards }); // which makes an estimate exact
    else trouble.textContent = "Nothing is different yet: change what the referee got wrong.";
  };
  which.onchange();
  return form;
}

function additionForm(events) {
  const kinds = Object.entries(MISSED).map(([kind, [text]]) => [kind, text]);
  const kind = choice("add", kinds, log.inRound ? "play" : "slap");
  const after = eventChoice(events, null);
  const fields = element("div", {});
  const form = element("form", {}, labelled("What?", kind), labelled("Just after", after), fields);
  kind.onchange = after.onchange = () => {
    const anchor = events.find((event) => event.id === Number(after.value));
    const typed = answers(form);
    const when = labelled("At (optional)", element("input", { name: "at", placeholder: "like 1:30", pattern: "\\s*\\d+(:[0-5]\\d)?(\\.\\d+)?\\s*", autocomplete: "off" }));
    const add = element("div", { className: "buttons" }, element("button", { className: "main" }, "Add it"));
    fields.replaceChildren(...MISSED[kind.value].slice(1).map((name) => field(name, kind.value, typed, anchor)), when, reasonField(), add);
  };
  form.onsubmit = (submit) => {
    submit.preventDefault();
    const time = form.elements.at.value.trim();
    const at = time ? { at: time.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0) } : {};
    correct(Number(after.value), { add: kind.value.replace("tableau_", ""), ...answers(form), ...at }, form);
  };
  kind.onchange();
  return form;
}

function undoList() {
  if (!log.corrections.length) return sentence("No correction has been made.");
  const item = ({ id, t, text }) => element("li", {}, element("span", {}, `${clock(t)} ${text}`), button("Undo", () => correct(id, { undone: true })));
  return element("ul", {}, ...log.corrections.map(item));
}

// `now` has the values to begin with, and `anchor` is the event by which the piles are described.
function field(name, kind, now, anchor) {
  const unsaid = (now[name] ?? null) === null ? [["", "Choose…"]] : [];
  const card = (placeholder) => element("input", { name, value: now[name] ?? "", placeholder, autocomplete: "off" });
  if (name === "card") return labelled("The card", card("like 10H, or ten of hearts"));
  if (name === "on") return labelled("It went on", card(kind === "move" ? "a card, or nothing for a gap" : "like 10H"));
  if (name === "pile") return labelled("The pile", choice(name, [...unsaid, ...anchor.piles.entries()], now.pile));
  if (name === "players") return element("div", {}, ...SEATS.map((seat, n) => labelled(seat, element("input", { name: `name${n}`, value: now.players[n], maxLength: 40, required: true }))));
  if (name === "cards") return countsField(now.cards);
  const draw = kind === "match_end" ? [["draw", "Nobody: a draw"]] : [];
  return labelled(WHO[kind] ?? "Who?", choice(name, [...unsaid, ...log.players.entries(), ...draw], now.player));
}

function countsField(cards) {
  const inputs = ["first", "second"].map((name, player) => element("input", { name, type: "number", min: 0, max: CARDS_IN_A_DECK, value: cards?.[player] ?? "" }));
  inputs.forEach((input, player) => (input.oninput = () => (inputs[1 - player].value = input.value && CARDS_IN_A_DECK - input.valueAsNumber)));
  return element("div", {}, ...inputs.map((input, player) => labelled(`${log.players[player]} holds`, input)));
}

const reasonField = () => labelled("Why (optional)", element("input", { name: "reason", maxLength: 300, autocomplete: "off" }));

// The fields that are filled in, as changes.
function answers(form) {
  const { card, on, player, pile, first, second, name0, name1 } = Object.fromEntries(new FormData(form));
  return {
    ...(card?.trim() && { card: card.trim() }),
    ...(on?.trim() && { on: on.trim() }),
    ...(player && (player === "draw" ? { draw: true } : { player: Number(player) })),
    ...(pile && { pile: Number(pile) }),
    ...(name0 && { players: [name0, name1] }),
    ...(first && second && { cards: [Number(first), Number(second)] }),
  };
}

function differences(form, event) {
  const given = answers(form);
  const changes = Object.fromEntries(Object.entries(given).filter(([name, value]) => String(value) !== String(event[name])));
  // Left unsaid, a slap's pile would follow its player.
  return event.type === "slap" && "player" in changes ? { ...changes, pile: given.pile } : changes;
}

async function correct(id, changes, form = null) {
  body.inert = true; // a second click must not add the event twice
  try {
    const { warnings } = await source.send({ id, changes, reason: form?.elements.reason.value.trim() || null }, log);
    if (warnings.length) await showWarnings(warnings, !changes.undone);
    else dialog.close();
  } catch (error) {
    trouble.textContent = error.message;
  }
  body.inert = false;
  if (dialog.open) body.querySelector(".main")?.focus();
}

async function showWarnings(warnings, undoable) {
  log = await source.load();
  const buttons = [button("Keep it", () => dialog.close(), { className: "main" })];
  if (undoable) buttons.push(button("Undo it", () => correct(log.corrections[0].id, { undone: true })));
  trouble.textContent = "";
  body.replaceChildren(
    sentence("That is saved, but it does not fit the rest of the game:"),
    element("ul", { className: "warnings", role: "alert" }, ...warnings.map((warning) => element("li", {}, warning))),
    element("div", { className: "buttons" }, ...buttons),
  );
}
