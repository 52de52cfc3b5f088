"""Asks the system which network adapters are real Wi-Fi or Ethernet hardware. Names do not tell a VPN from those."""

import json
import re
import subprocess
import sys
from pathlib import Path

LINUX_ADAPTERS = Path("/sys/class/net")
ANSWER_WITHIN = 8  # seconds
WIFI, WIRED = "Wi-Fi", "Ethernet"
NATIVE_802_11 = 9  # Windows' number for Wi-Fi among the physical media
_WINDOWS_QUESTION = (
    "ConvertTo-Json @(Get-NetAdapter -Physical | Where-Object Status -eq Up | "
    "Select-Object InterfaceGuid, NdisPhysicalMedium)"
)


def hardware() -> dict[str, str]:
    """The kind of each, by the name that ifaddr gives it. It is empty if the system does not answer."""
    try:
        if sys.platform == "win32":
            return _on_windows()
        return _on_macos() if sys.platform == "darwin" else _on_linux()
    except (OSError, ValueError, subprocess.SubprocessError):
        return {}


def _on_windows() -> dict[str, str]:
    listed = json.loads(_answer_to("powershell", "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_QUESTION))
    return {each["InterfaceGuid"]: WIFI if each["NdisPhysicalMedium"] == NATIVE_802_11 else WIRED for each in listed}


def _on_macos() -> dict[str, str]:
    ports = re.findall(r"Hardware Port: (.*)\nDevice: (en\d+)", _answer_to("networksetup", "-listallhardwareports"))
    return {device: WIFI if port in ("Wi-Fi", "WLAN", "AirPort") else WIRED for port, device in ports}


def _on_linux() -> dict[str, str]:
    """A bridge, a bond or a VLAN counts if it lies on hardware."""
    real = (each for each in LINUX_ADAPTERS.iterdir() if (each / "device").exists() or any(each.glob("lower_*/device")))
    return {each.name: WIFI if (each / "wireless").exists() else WIRED for each in real}


def _answer_to(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=ANSWER_WITHIN, check=True)
    return done.stdout
