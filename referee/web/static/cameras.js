// Choosing a camera: the invitation when there is no picture, the phone's code, and the webcams' previews.
import { $, act, element, fill, get, post, write } from "./shared/common.js";

let inUse = null; // the name of the camera for which the previews were listed

export function showInvitation(view, screen) {
  const { phone, hasPicture, film, camera } = view;
  const invited = !hasPicture && !film && ["play", "set-up"].includes(screen);
  $("no-picture").hidden = !invited || Boolean(phone);
  $("pairing").hidden = !invited || !phone;
  $("choose-camera").hidden = screen === "set-up";
  $("aiming").hidden = !hasPicture;
  write($("no-picture-title"), view.headline.name === "no_camera" ? "I need a camera that looks down on the table" : `No picture from ${camera}`);
  write($("awaited"), view.cure && `${camera}: ${view.cure} I keep looking for it.`);
  $("use-phone").hidden = Boolean(phone) || !hasPicture; // or the invitation has its own
  $("change-phone").hidden = !phone?.paired;
  if (phone) showPairing(phone);
  if (screen === "set-up" && camera !== inUse) showCameras(camera);
  if (screen !== "set-up") inUse = null;
}

function showPairing({ address, paired, advice, networks, listening_on }) {
  if (address && $("phone-address").textContent !== address) $("phone-code").src = `phone-code.svg?${Date.now()}`;
  write($("phone-address"), address ?? "");
  $("phone-code").hidden = $("phone-address").parentElement.hidden = !address;
  const option = ({ address: value, kind }) => element("option", { value, selected: value === listening_on }, `${kind}, ${value}`);
  const unchosen = listening_on ? [] : [element("option", { value: "" }, "Choose…")];
  fill($("network"), [networks, listening_on], () => [...unchosen, ...networks.map(option)]);
  $("network").parentElement.hidden = networks.length + unchosen.length < 2;
  fill($("phone-advice"), advice, (tips) => tips.map((tip) => element("li", {}, tip)));
  write($("pairing-title"), paired ? "No pictures are coming from the phone" : address ? "Scan this with the phone" : "Which network is the phone on?");
  $("phone-steps").hidden = paired || !address;
}

export function showPhoneSteps(steps) {
  $("phone-steps").replaceChildren(...steps.map((step) => element("li", {}, step)));
}

async function showCameras(name) {
  inUse = name;
  const { cameras } = await get("set-up");
  const buttons = cameras.map((camera) =>
    element("button", { ariaPressed: String(camera.chosen), onclick: () => act("camera", { source: camera.number }) }, element("img", { alt: "" }), `${camera.chosen ? "✓ " : ""}${camera.name}`),
  );
  $("cameras").replaceChildren(...(buttons.length ? buttons : [element("p", { className: "soft" }, "None is plugged in.")]));
  write($("stream-in-use"), name.includes("://") ? `Using ${name}` : "");
  // One at a time: two cameras at once can be too much for a USB port.
  for (const [n, { number }] of cameras.entries()) {
    const picture = await post("preview", { source: number }).catch(() => null);
    if (picture) buttons[n].firstChild.src = URL.createObjectURL(picture);
  }
}

async function usePhone(asked) {
  if (await act("phone", asked)) scrollTo(0, 0);
}

$("use-phone").onclick = $("invite-phone").onclick = () => usePhone({});
$("new-code").onclick = $("change-phone").onclick = () => usePhone({ new_code: true });
$("network").onchange = () => usePhone({ new_code: true, network: $("network").value });
$("look-again").onclick = () => (inUse = null);
$("stream").onsubmit = async (event) => {
  event.preventDefault();
  write($("use-stream"), "Connecting…");
  await act("camera", { source: $("address").value });
  write($("use-stream"), "Use it");
};
// The address is hidden only when it holds a password.
$("address").oninput = () => ($("address").type = /\/\/[^/]*:[^/]*[^\d/]|@|\?/.test($("address").value) ? "password" : "text");
