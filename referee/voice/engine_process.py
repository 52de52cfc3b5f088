"""Run as a process of its own: pyttsx3 is dependable only for one clip a process, on its main thread.

It reads a JSON request on standard input. An empty one asks for the list of voices.
"""

import json
import sys
import threading

import pyttsx3


def main() -> None:
    request, engine = json.load(sys.stdin), pyttsx3.init()
    if not request:
        print(json.dumps({voice.name: voice.id for voice in engine.getProperty("voices")}))
        return
    if request["voice"]:
        engine.setProperty("voice", request["voice"])
    engine.setProperty("rate", 175)
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.save_to_file(request["text"], request["path"])
    engine.runAndWait()
    finished.wait(5)


if __name__ == "__main__":
    main()
