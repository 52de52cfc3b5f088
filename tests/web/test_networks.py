"""Which network the phone is listened for on. The fakes answer as each system's own tools do."""

import json
import socket
import sys

import ifaddr
import pytest

from referee.web.phone import adapters, network
from referee.web.serving import served

ELSEWHERE = {"lo": "127.0.0.1", "public": "203.0.113.9", "six": ("fe80::1", 0, 4)}
MACOS = (
    "Hardware Port: Thunderbolt Bridge\nDevice: bridge0\n\nHardware Port: Wi-Fi\nDevice: en0\nEthernet Address: N/A\n"
)
WINDOWS = json.dumps(
    [{"InterfaceGuid": "{A1}", "NdisPhysicalMedium": 14}, {"InterfaceGuid": "{B2}", "NdisPhysicalMedium": 9}]
)


@pytest.fixture
def chosen(monkeypatch, tmp_path):
    def chosen(platform, addresses, answer=""):
        listed = [ifaddr.Adapter(name, "Adapter", [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
        monkeypatch.setattr(adapters, "_answer_to", lambda *command: answer)
        monkeypatch.setattr(adapters, "LINUX_ADAPTERS", tmp_path)
        monkeypatch.setattr(sys, "platform", platform)
        return network.chosen_from(network.home_networks(), None)

    return chosen


def test_on_windows_wifi_comes_before_ethernet_and_wsl_a_hotspot_or_a_vpn_are_never_chosen(chosen):
    virtual = {"{WSL}": "172.20.0.1", "{HOTSPOT}": "192.168.137.1", "{NORDLYNX}": "10.5.0.2"} | ELSEWHERE
    assert chosen("win32", virtual | {"{A1}": "192.168.0.4", "{B2}": "10.0.0.7"}, WINDOWS) == "10.0.0.7"
    assert chosen("win32", virtual, WINDOWS) is chosen("win32", virtual, "not an answer") is None


def test_on_macos_only_hardware_ports_are_chosen(chosen):
    virtual = {"bridge100": "192.168.64.1", "ipsec0": "192.168.9.2", "bridge0": "192.168.2.1"}
    assert chosen("darwin", virtual | {"en0": "10.0.0.7"}, MACOS) == "10.0.0.7"


def test_on_linux_an_adapter_counts_if_it_lies_on_a_device(chosen, tmp_path):
    for path in ("nordlynx", "docker0/lower_veth1", "br0/lower_eth0/device"):
        (tmp_path / path).mkdir(parents=True)
    virtual = {"nordlynx": "192.168.5.2", "docker0": "172.17.0.1"}
    assert (chosen("linux", virtual), chosen("linux", virtual | {"br0": "10.0.0.7"})) == (None, "10.0.0.7")


def test_connections_have_nagles_algorithm_off():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with served(None, listener.dup()):
            pass
        listener.setblocking(True)
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as taken:
            assert taken.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
