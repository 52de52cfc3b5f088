"""This computer's addresses on the home network. They are read from the system: nothing is sent."""

import socket
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from referee.base.errors import InputError
from referee.live.snapshot import Network
from referee.web.phone import adapters

USUAL_PORT = 7748  # the same at each launch, so that the phone remembers what it was allowed
# An address outside these may be reachable from the internet, and is never listened on.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
OTHER = "VPN or virtual network"
LIKELIEST_FIRST = (adapters.WIFI, adapters.WIRED, OTHER)
NO_NETWORK = "This computer is on no home network: join it to the same Wi-Fi as the phone, and try again."


def home_networks() -> list[Network]:
    """The likeliest first."""
    kinds = adapters.hardware()
    found = [
        Network(ip.ip, kinds.get(adapter.name, OTHER))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and any(IPv4Address(ip.ip) in network for network in HOME_NETWORKS)
    ]
    return sorted(found, key=lambda network: LIKELIEST_FIRST.index(network.kind))


def chosen_from(networks: list[Network], picked: str | None) -> str | None:
    """A VPN or a virtual network is used only when it is `picked`."""
    if picked is None:
        return next((network.address for network in networks if network.kind != OTHER), None)
    if all(network.address != picked for network in networks):
        others = " or ".join(network.address for network in networks)
        raise InputError(f"This computer does not have that address: choose {others}." if others else NO_NETWORK)
    return picked


def listener_on(address: str, port: int) -> socket.socket:
    for choice in (port, 0):  # any free port will do when another referee has the usual one
        try:
            return socket.create_server((address, choice))
        except OSError:
            continue
    raise InputError(NO_NETWORK)
