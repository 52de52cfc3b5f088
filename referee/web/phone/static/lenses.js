// Chooses among a phone's cameras. On Android, the one that faces the table by default is often the ultra-wide.

const FACES_THE_USER = /front|user/i;
const NOT_THE_MAIN = /ultra|wide|tele|macro|dual|triple/i;

// The main one first. Android numbers its cameras in their labels, from the main one up. Labels need permission.
export async function rearCameras() {
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const rear = cameras.filter(({ label }) => !FACES_THE_USER.test(label));
  const rank = ({ label }) => 100 * NOT_THE_MAIN.test(label) + Number(/(\d+), facing/.exec(label)?.[1] ?? 0);
  return rear.sort((one, other) => rank(one) - rank(other));
}

// The one that the user last switched to, or else the main one where the labels tell.
export function preferred(cameras) {
  const main = cameras.find(({ label }) => /facing back|^back camera$/i.test(label));
  return (cameras.find(({ label }) => label === localStorage.lens) ?? main)?.deviceId;
}

export function chooseNext(cameras, inUse) {
  localStorage.lens = cameras[(cameras.findIndex(({ deviceId }) => deviceId === inUse) + 1) % cameras.length].label;
}
