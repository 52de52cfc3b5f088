"""Where pictures come from: a camera, a video file or a photo."""
