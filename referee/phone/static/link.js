// Requests to the referee. Each carries this phone's key, which is kept so that a reloaded page is still the paired one.
const TIMEOUT_MS = 3000; // a request that is lost with the Wi-Fi would otherwise hang for minutes
const SHUT_OUT = [403, 409]; // an old code; another phone

const key = (localStorage.key_of_this_phone ??= crypto.randomUUID());

// The referee answered, and said no. Any other error means that it was not reached.
export class Refusal extends Error {
  constructor(text, status) {
    super(text);
    this.final = SHUT_OUT.includes(status);
  }
}

export async function post(route, body, timeoutMs = TIMEOUT_MS) {
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : null;
  const reply = await fetch(route, { method: "POST", headers: { "x-phone": key }, body, signal });
  if (!reply.ok) throw new Refusal(await reply.text(), reply.status);
  return reply;
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
