import contextlib
import http.client
import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def server(explore):
    return urlsplit(explore("glider"))


def request(server, path, body=None, **headers):
    connection = http.client.HTTPConnection(server.hostname, server.port, timeout=20)
    # The server may answer before it has read a body that is too long.
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        connection.request(
            "GET" if body is None else "POST", path, body, {"Content-Type": "application/json", **headers}
        )
    with connection.getresponse() as response:
        return response.status, response.read()


def test_it_listens_on_loopback_only(server):
    assert server.hostname == "127.0.0.1"
    if Path("/proc/net/tcp").exists():
        sockets = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        assert [place for place in sockets if place.endswith(f":{server.port:04X}")] == [f"0100007F:{server.port:04X}"]


def test_every_route_for_data_needs_the_token(server, root, explore):
    routes = (root / "crates/conwaykit-web/src/routes.rs").read_text().split('.route("')[1:]
    other_token = urlsplit(explore()).query
    assert len(routes) > 10 and other_token != server.query
    for path in ["/", *("/api" + route.split('"')[0] for route in routes)]:
        for query in ["", "?token=", f"?{other_token}"]:
            assert request(server, path + query)[0] == request(server, path + query, "{}")[0] == 403
    assert request(server, f"/api/status?{server.query}")[0] == 200


def test_a_foreign_host_or_origin_is_refused(server):
    for headers in [
        {"Host": f"example.test:{server.port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
    ]:
        assert request(server, f"/api/status?{server.query}", **headers)[0] == 403
    assert request(server, f"/api/status?{server.query}", Origin=f"http://{server.netloc}")[0] == 200


def test_no_request_names_a_path(server, tmp_path):
    (tmp_path / "private.rle").write_text("5o!")
    for path in ["/private.rle", "/../private.rle", "/%2e%2e/private.rle"]:
        assert request(server, f"{path}?{server.query}")[0] == 404
    assert request(server, f"/api/open?{server.query}", "private.rle")[0] == 400
    assert (
        request(server, f"/api/command?{server.query}", json.dumps({"type": "builtIn", "name": "private.rle"}))[0]
        == 400
    )
    status, reply = request(server, f"/api/open?{server.query}&name=private.rle", "3o!")
    assert (status, json.loads(reply)["status"]["population"]) == (200, "3")
    assert (tmp_path / "private.rle").read_text() == "5o!"


def test_messages_uploads_and_windows_have_limits(server):
    assert request(server, f"/api/command?{server.query}", b" " * (2**20 + 1))[0] == 413
    assert request(server, f"/api/open?{server.query}", b" " * (2**26 + 1))[0] == 413
    window = {"view": {"x": "0", "y": "0", "scale": 0, "width": 30000, "height": 30000}, "copies": False}
    assert request(server, f"/api/frame?{server.query}", json.dumps(window))[0] == 400
    assert json.loads(request(server, f"/api/status?{server.query}")[1])["population"] == "5"
