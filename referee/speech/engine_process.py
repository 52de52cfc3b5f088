"""Run as a process of its own: pyttsx3 is dependable only for one clip a process, on its main thread.

It reads a JSON request on standard input. An empty one asks for the list of voices.
"""

import json
import sys
import threading
from contextlib import suppress

import pyttsx3

WORDS_A_MINUTE = 175
FINISHING_SECONDS = 5
# In a Windows language identifier the low ten bits are the language, and the rest the country.
LANGUAGE_BITS, ENGLISH = 0x3FF, 0x09

Voice = tuple[str, str, bool]  # its name, its identifier, and whether it speaks English


def main() -> None:
    if request := json.load(sys.stdin):
        save(request["text"], request["voice"], request["path"])
    else:
        print(json.dumps(windows_voices() if sys.platform == "win32" else other_voices()))


def save(text: str, voice: str | None, path: str) -> None:
    engine = pyttsx3.init()
    if voice:
        engine.setProperty("voice", voice)
    engine.setProperty("rate", WORDS_A_MINUTE)
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.save_to_file(text, path)
    engine.runAndWait()
    if sys.platform != "win32":  # where the file is already whole, and no word of it ever comes
        finished.wait(FINISHING_SECONDS)


def other_voices() -> list[Voice]:
    return [
        (voice.name, voice.id, any(str(language).lower().startswith("en") for language in voice.languages))
        for voice in pyttsx3.init().getProperty("voices")
    ]


def windows_voices() -> list[Voice]:
    """pyttsx3 lists none at all if one has two languages, like "409;9", or lacks an attribute."""
    import comtypes.client

    voices = []
    for token in comtypes.client.CreateObject("SAPI.SpVoice").GetVoices():
        with suppress(comtypes.COMError, ValueError):
            languages = [int(code, 16) & LANGUAGE_BITS for code in token.GetAttribute("Language").split(";")]
            voices.append((token.GetDescription(), token.Id, ENGLISH in languages))
    return voices


if __name__ == "__main__":
    main()
