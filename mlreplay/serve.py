"""Starting the app. Its Streamlit options are in .streamlit/config.toml, beside app.py."""

import socket
import threading
import time
import webbrowser

from inputs.errors import InputError
from mlreplay import COURSE

FIRST_PORT = 8501
EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # With the address to use on this machine.


def serve(host: str, port: int | None, open_browser: bool) -> None:
    from streamlit.web import cli  # Not at the top: the other commands should not pay for it.

    port = free_port(host, range(port, port + 1) if port else range(FIRST_PORT, FIRST_PORT + 100))
    threading.Thread(target=announce, args=(host, port, open_browser), daemon=True).start()
    cli.main(["run", str(COURSE / "app.py"), f"--server.address={host}", f"--server.port={port}"], "mlreplay")


def free_port(host: str, candidates: range) -> int:
    for port in candidates:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError:
            continue
        return port
    raise InputError("cannot_listen", host=host, port=candidates[0])


def announce(host: str, port: int, open_browser: bool) -> None:
    """Give the address once it answers."""
    local = EVERYWHERE.get(host, host)
    while True:
        try:
            socket.create_connection((local, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    print(f"ML Replay: {url(local, port)}  (Ctrl+C to stop)", flush=True)
    for name, address in own_addresses() if host in EVERYWHERE else ():
        print(f"For students / 学生访问: {url(address, port)}  ({name})", flush=True)
    if open_browser:
        webbrowser.open(url(local, port))


def url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def own_addresses() -> list[tuple[str, str]]:
    """Each network interface that is up, with its address. Nothing is contacted."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return [
        (name, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
