"""Starting the app. Its Streamlit options are in .streamlit/config.toml, beside app.py."""

import socket
import threading
import time
import webbrowser

from inputs.errors import InputError
from mlreplay import COURSE

FIRST_PORT = 8501
EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # With the address to use on this machine.


def serve(host: str, port: int | None, open_browser: bool, path: str) -> None:
    from streamlit.web import cli  # Not at the top: the other commands should not pay for it.

    port = free_port(host, range(port, port + 1) if port else range(FIRST_PORT, FIRST_PORT + 100))
    threading.Thread(target=announce, args=(host, port, open_browser, path), daemon=True).start()
    options = [f"--server.address={host}", f"--server.port={port}", f"--server.baseUrlPath={path}"]
    cli.main(["run", str(COURSE / "app.py"), *options], "mlreplay")


def free_port(host: str, candidates: range) -> int:
    for port in candidates:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError:
            continue
        return port
    raise InputError("cannot_listen", host=host, port=candidates[0])


def announce(host: str, port: int, open_browser: bool, path: str = "") -> None:
    """Give the address once it answers."""

    def url(name: str) -> str:
        return f"http://{f'[{name}]' if ':' in name else name}:{port}{f'/{path}/' if path else ''}"

    local = EVERYWHERE.get(host, host)
    while True:
        try:
            socket.create_connection((local, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    print(f"ML Replay: {url(local)}  (Ctrl+C to stop)", flush=True)
    for name, address in own_addresses() if host in EVERYWHERE else ():
        print(f"For students / 学生访问: {url(address)}  ({name})", flush=True)
    if open_browser:
        webbrowser.open(url(local))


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
