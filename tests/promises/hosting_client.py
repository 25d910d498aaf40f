"""A client that makes a transcript's calls again, and answers the daemon's requests with a release's host."""

import json
import runpy
import subprocess


def converse(command, calls, host_file):
    """Sends each call once the last is answered, and returns the daemon's answers and notifications."""
    answer, received = runpy.run_path(str(host_file))["answer"], []
    first_game = next((call["params"]["name"] for call in calls if call["method"] == "registerGame"), None)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as daemon:

        def send(message):
            print(json.dumps(message), file=daemon.stdin, flush=True)

        for call in calls:
            send(call)
            while "method" in (message := json.loads(daemon.stdout.readline())):
                if "id" in message:
                    send(answer(first_game, message))
                else:
                    received.append(message)
            received.append(message)
        daemon.communicate()
    assert daemon.returncode == 0
    return received
