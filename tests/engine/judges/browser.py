"""Runs a page in Chromium, served on loopback from two folders above the current one."""

import http.server
import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

PATIENCE = 900  # seconds
FLAGS = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
    "--no-first-run",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # it does not start as root otherwise
]


def run_page(page="index.html"):
    """Gives the report that the page posts."""
    reports = queue.Queue()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory="../..")

        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        open("chromium.log", "w") as log,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{page}?{Path.cwd().name}"
        command = ["chromium", *FLAGS, f"--user-data-dir={profile}", "--enable-logging=stderr"]
        browser = subprocess.Popen([*command, address], stderr=log, start_new_session=True)
        threading.Thread(target=lambda: reports.put(browser.wait()), daemon=True).start()
        try:
            report = reports.get(timeout=PATIENCE)
        finally:
            if browser.poll() is None:
                os.killpg(browser.pid, signal.SIGKILL)
            server.shutdown()
    assert isinstance(report, dict), f"Chromium ended with {report}; see {log.name}"
    return report
