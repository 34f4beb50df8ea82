import http.client
from urllib.parse import urlsplit

import psutil
import pytest

from humean.cli import main
from humean.viz.live.guard import Guard

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
CHANNEL = "/jupyter/api/kernels/test/channels?session_id=test"


def fetch(server, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    try:
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response
    finally:
        connection.close()


def test_it_listens_on_loopback_and_connects_to_nobody(server):
    assert fetch(server, "/").status == 200
    assert fetch(server, "/_solara/cdn/absent@1.0.0/index.js").status == 404
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {(each.laddr.ip, each.laddr.port) for each in sockets} == {("127.0.0.1", urlsplit(server.url).port)}


def test_foreign_hosts_and_origins_are_refused(server):
    assert fetch(server, "/", Host="elsewhere.example").status == 403
    assert fetch(server, CHANNEL, **UPGRADE, Origin="http://elsewhere.example").status == 403
    assert fetch(server, CHANNEL, **UPGRADE, Origin=server.url.rstrip("/")).status == 101
    assert "default-src 'self'" in fetch(server, "/").headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("address", "host", "origin", "allowed"),
    [
        ("127.0.0.1", "localhost:9000", "http://localhost:9000", True),
        ("127.0.0.1", "[::1]:8765", None, True),
        ("127.0.0.1", "Lab.Example:8765", None, True),
        ("127.0.0.1", "localhost:8765", "http://localhost:3000", False),
        ("127.0.0.1", "localhost:8765", "null", False),
        ("127.0.0.1", "localhost.elsewhere.example", None, False),
        ("127.0.0.1", "192.0.2.7:8765", None, False),
        ("127.0.0.1", "", None, False),
        ("127.0.0.1", "[", None, False),
        ("0.0.0.0", "192.0.2.7:8765", "http://192.0.2.7:8765", True),
        ("0.0.0.0", "elsewhere.example:8765", "http://elsewhere.example:8765", False),
    ],
)
def test_whom_the_guard_allows(address, host, origin, allowed):
    assert Guard(None, address, ["lab.example"]).allows(host, origin) is allowed


def test_a_port_in_use_is_one_clear_error(server, capsys):
    port = str(urlsplit(server.url).port)
    with pytest.raises(SystemExit) as exited:
        main(["serve", "--no-open", "--port", port])
    (line,) = capsys.readouterr().err.splitlines()
    assert (exited.value.code, f"port {port} is in use" in line) == (2, True)
