"""A phone's browser as the camera, the loudspeaker and three buttons. Only this package listens beyond loopback.

    with Phone(on_press) as phone:          # opens the port; InputError when there is no home network
        print(phone.code_as_text())         # or code_as_svg(), beside `phone.address` and `STEPS`
        frame = phone.camera.next(0.05)     # a `Feed`, like any other live camera
        phone.show(Status("Playing", call="Stop. Ann, nine on a seven.", outlines=[...]))
        if phone.speaks:                    # it is there, and has been chosen as the loudspeaker
            phone.say(samples, urgent=True)
        for sentence in phone.advice: ...   # what to try when no phone arrives, or it is lost

`on_press(Press)` is called on a server thread for Count, Pause, Play on and Overrule. It may block, and the text of an
`InputError` that it raises is shown on the phone. `Phone(on_press, on_video=...)` lets the phone pick a video:
`on_video(name, chunks)` is called likewise, reads the bytes as they come, and returns a sentence for the phone to show.
"""

from referee.phone.advice import STEPS
from referee.phone.link import Phone
from referee.phone.messages import Outline, Overruling, Press, Status

__all__ = ["STEPS", "Outline", "Overruling", "Phone", "Press", "Status"]
