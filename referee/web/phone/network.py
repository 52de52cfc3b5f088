"""This computer's addresses on the home network. They are read from the system: nothing is sent."""

import re
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from referee.base.errors import InputError

USUAL_PORT = 7748  # the same at each launch, so that the phone remembers what it was allowed
# Likeliest first. An address outside these may be reachable from the internet, and is never listened on.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|ppp|zt|bridge)|vpn|wireguard|virtualbox|vmware|hyper-v",
    re.IGNORECASE,
)


def home_addresses() -> list[str]:
    """The likeliest first. Those of VPNs and virtual machines are given only when there are no others."""
    real: list[str] = []
    virtual: list[str] = []
    adapters = list(ifaddr.get_adapters())
    for network in HOME_NETWORKS:
        for adapter in adapters:
            found = [ip.ip for ip in adapter.ips if isinstance(ip.ip, str) and IPv4Address(ip.ip) in network]
            (virtual if _VIRTUAL_ADAPTER.search(adapter.nice_name) else real).extend(found)
    return list(dict.fromkeys(real or virtual))


def listeners_on(addresses: Sequence[str], port: int) -> list[socket.socket]:
    """A socket for each address that takes one. Windows also lists the last address of an unplugged adapter."""
    listeners = []
    for address in addresses:
        for choice in (port, 0):  # any free port will do when another referee has the usual one
            try:
                listeners.append(socket.create_server((address, choice)))
            except OSError:
                continue
            break
    if not listeners:
        raise InputError("This computer is on no home network: join it to the same Wi-Fi as the phone, and try again.")
    return listeners
