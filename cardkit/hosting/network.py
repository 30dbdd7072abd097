"""What this computer offers a server: addresses, a port, and room for connections."""

import ipaddress
import re
import socket
import sys
from contextlib import suppress

import psutil

from cardkit.core.errors import CardkitError

LOOPBACK = "127.0.0.1"
PORTS_TRIED = 50
_VIRTUAL = (
    r"virtual|vmware|vmnet|vbox|virbr|hyper-v|docker|bridge|bluetooth|vpn|tailscale|zerotier|"
    r"wireguard|\*|^(br-|veth|u?tun|tap|ppp|zt|wg|vnic)"
)
_WIRELESS = r"wi-?fi|wlan|wireless|^wl|^en0$"


def lan_addresses() -> list[str]:
    """This computer's addresses, with the likeliest for a classroom's Wi-Fi first."""
    up, found = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        for given in (one.address for one in addresses if one.family == socket.AF_INET):
            address = ipaddress.ip_address(given)
            if name in up and up[name].isup and not (address.is_loopback or address.is_link_local):
                doubts = (
                    bool(re.search(_VIRTUAL, name, re.I)),
                    # Whatever it is called, a network of this computer's own making gives it .1.
                    given.endswith(".1"),
                    not re.search(_WIRELESS, name, re.I),
                    not address.is_private,
                )
                found.append((doubts, given))
    return [address for _, address in sorted(found)]


def free_port(wanted: int | None, usual: int) -> int:
    """`wanted`, or with none, the first free port from `usual`."""
    for port in [wanted] if wanted else range(usual, usual + PORTS_TRIED):
        # Windows and macOS let one server bind 0.0.0.0 while another has 127.0.0.1.
        with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=0.2):
            continue
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return port
    raise CardkitError(
        f"Port {wanted or usual} is in use, or not allowed. Try another, with --port."
    )


def pages_that_fit(wanted: int) -> int:
    """Ask the system for the connections that so many pages need. Returns how many it allows."""
    if sys.platform == "win32":
        # Voila waits with select(), which takes 512 sockets. A page that has just loaded has 12.
        return min(wanted, (512 - 32) // 12)
    import resource

    each, spare = 19, 110  # open files: of a page, and of the server with the pages it is starting
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    # macOS refuses over 10,240, whatever its hard limit says.
    for asked in (2 * (spare + each * wanted), 10_240):
        with suppress(ValueError, OSError):
            allowed = max(soft, asked if hard == resource.RLIM_INFINITY else min(asked, hard))
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            soft = allowed
            break
    return max(1, min(wanted, (soft - spare) // each))
