"""Starting the app. Its Streamlit options are in .streamlit/config.toml, beside app.py."""

import socket
import threading
import time
import webbrowser

from inputs.errors import InputError
from mlreplay import COURSE

FIRST_PORT = 8501


def serve(host: str, port: int | None, open_browser: bool) -> None:
    from streamlit.web import cli  # Not at the top: the other commands should not pay for it.

    port = free_port(host, range(port, port + 1) if port else range(FIRST_PORT, FIRST_PORT + 100))
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    threading.Thread(target=announce, args=(local, port, open_browser), daemon=True).start()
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
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    print(f"ML Replay: {address}  (Ctrl+C to stop)", flush=True)
    if open_browser:
        webbrowser.open(address)
