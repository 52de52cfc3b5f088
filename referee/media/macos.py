"""What macOS needs done for its cameras. On other systems these do nothing."""

import sys
import threading
import time

PERMISSION_SECONDS = 60  # for someone to read the dialog and answer it
CHECK_SECONDS = 0.1


def wait_for_permission() -> None:
    """OpenCV asks too, but gives up a tenth of a second later."""
    if sys.platform == "darwin":
        import AVFoundation

        cameras, video = AVFoundation.AVCaptureDevice, AVFoundation.AVMediaTypeVideo

        def undecided() -> bool:
            status = cameras.authorizationStatusForMediaType_(video)
            return bool(status == AVFoundation.AVAuthorizationStatusNotDetermined)

        if undecided():
            cameras.requestAccessForMediaType_completionHandler_(video, lambda granted: None)
        deadline = time.perf_counter() + PERMISSION_SECONDS
        while undecided() and time.perf_counter() < deadline:
            notice_cameras()
            time.sleep(CHECK_SECONDS)


def notice_cameras() -> None:
    """macOS tells a program of a newly plugged camera only when its main thread runs the run loop."""
    if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
        import AVFoundation

        AVFoundation.NSRunLoop.mainRunLoop().runUntilDate_(AVFoundation.NSDate.date())


def is_refused() -> bool:
    """Whether the user, or their parental controls, have said that this program may not use the camera."""
    if sys.platform == "darwin":
        import AVFoundation

        status = AVFoundation.AVCaptureDevice.authorizationStatusForMediaType_(AVFoundation.AVMediaTypeVideo)
        return status in (AVFoundation.AVAuthorizationStatusDenied, AVFoundation.AVAuthorizationStatusRestricted)
    return False
