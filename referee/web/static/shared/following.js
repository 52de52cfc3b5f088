// Follows the referee with one request after another, and speaks the calls that fall to this page.
import { post, sleep } from "./common.js";
import { speak } from "./voice.js";

const TIMEOUT_MS = 10000; // a request that is lost with the Wi-Fi would otherwise hang for minutes
const RETRY_MS = 500;

// `about()` is what the page says of itself, or null once it has stopped following. `show(view, heard)` is given, for
// each new call, the seconds until it is heard (or a promise of them), or null if it is history.
export async function followReferee({ about, show, fail, timeoutMs = TIMEOUT_MS }) {
  for (let after = 0, now = true; about(); ) {
    let view;
    try {
      view = await post("poll", { after, now, ...about() }, timeoutMs);
    } catch (error) {
      fail(error);
      await sleep(RETRY_MS);
      continue;
    }
    // Speech first: it is what the players are waiting for.
    const heard = view.calls.map((call) => (call.wav ? speak(call) : call.fresh ? -call.age : null));
    [after, now] = [view.calls[view.calls.length - 1]?.number ?? after, false];
    show(view, heard);
  }
}
