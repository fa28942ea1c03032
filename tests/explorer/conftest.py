import subprocess

import pytest


@pytest.fixture
def explore(command, tmp_path):
    """Starts a server of the test's own, and gives its address."""
    servers = []

    def start(*arguments):
        words = [command, "explore", "--no-open", *arguments]
        servers.append(
            subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        return servers[-1].stdout.readline().strip()

    yield start
    for server in servers:
        server.terminate()
        server.communicate()
