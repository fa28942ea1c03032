"""Every route of the release still answers to its method."""

import http.client
from urllib.parse import urlsplit

RELEASED = {
    "GET": "/ /api/status /api/about /api/bounds /api/patterns /api/riddle",
    "POST": "/api/open /api/paste /api/frame /api/command /api/random /api/identify /api/save /api/riddle"
    " /api/riddle/cancel",
}


def is_served(server, method, path):
    connection = http.client.HTTPConnection(server.hostname, server.port, timeout=20)
    body = "{}" if method == "POST" else None
    connection.request(method, f"{path}?{server.query}", body, {"Content-Type": "application/json"})
    with connection.getresponse() as response:
        return response.status not in (403, 404, 405)


def test_every_route_is_kept(explore):
    server = urlsplit(explore("glider"))
    for method, paths in RELEASED.items():
        assert [path for path in paths.split() if not is_served(server, method, path)] == []
    assert not is_served(server, "GET", "/api/absent")
    assert not is_served(server, "POST", "/api/status")
