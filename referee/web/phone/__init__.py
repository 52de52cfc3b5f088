"""A phone's browser as the camera, the loudspeaker and three buttons. Only this package listens beyond loopback."""
