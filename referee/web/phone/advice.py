"""What the computer says about the phone. The phone's own page cannot help until it has been reached."""

PATIENCE = 20  # seconds that pairing may take before help is offered

STEPS = (
    "Join the phone to the same Wi-Fi as this computer, and scan the code with the phone's camera.",
    "The browser warns that the connection is not private, because this computer made its own certificate. "
    "The pictures are still encrypted, and stay in your home.",
    "On an iPhone, tap Show Details, then Visit this website. On Android, tap Advanced, then Proceed.",
    "Tap Start the camera, and allow it.",
)
NOT_REACHED = (
    "No phone has arrived. Check that it is on the same Wi-Fi as this computer, and not on a guest network.",
    "If this computer has changed networks, get a new code. If it is on several, choose the phone's.",
    "If this computer asks whether Python may accept connections, allow it. On Windows, set the Wi-Fi to Private.",
    "Switch off any VPN, on the phone and on this computer.",
    "If the phone shows a warning, tap Show Details or Advanced, and go on to the site.",
)
NOT_STARTED = (
    "The phone has opened the page, but sends no pictures. Tap Start the camera there, and allow it.",
    "If it does not ask, open the address in Safari or Chrome, and not inside a scanning app.",
)
LOST = (
    "The phone has stopped sending pictures. Unlock it, bring the referee's page to the front, and check its Wi-Fi.",
)
RELOADED = ("The phone's page has been loaded again. Tap Start the camera there.",)
ONLY_VIRTUAL = (
    "This computer seems to be only on a VPN or a virtual network, so I am not listening. "
    "Join it to the Wi-Fi and get a new code, or choose the network yourself.",
)
