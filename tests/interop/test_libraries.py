"""The daemon, driven by JSON-RPC libraries that know nothing of it."""

import queue
import subprocess
import threading

import pytest
from pylsp_jsonrpc.endpoint import Endpoint
from pylsp_jsonrpc.exceptions import JsonRpcException
from pylsp_jsonrpc.streams import JsonRpcStreamReader, JsonRpcStreamWriter

from daemon_fixtures import BINARY, ROOT, run


def test_vscode_jsonrpc():
    assert run("node", ROOT / "clients/js/test/vscode.js") == "ok\n"


def test_python_lsp_jsonrpc():
    infos = queue.Queue()
    with subprocess.Popen([BINARY], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemon:
        # This library uses string ids, and sends a Content-Type header.
        endpoint = Endpoint({"info": infos.put}, JsonRpcStreamWriter(daemon.stdin).write)
        reader = threading.Thread(target=JsonRpcStreamReader(daemon.stdout).listen, args=[endpoint.consume])
        reader.start()
        try:
            assert endpoint.request("initialize").result()["protocol"] == 1
            assert endpoint.request("setPosition", {"game": "strands", "moves": ["e6"]}).result()["toMove"] == [1]
            with pytest.raises(JsonRpcException) as refusal:
                endpoint.request("play", {"move": "é6"}).result()
            assert (refusal.value.code, refusal.value.data["move"]) == (1002, "é6")

            search = endpoint.request("analyse", {"infinite": True})
            assert endpoint.request("stop", {"id": infos.get()["id"]}).result() == {"stopped": 1}
            assert endpoint.request("play", {"move": search.result()["bestMove"]}).result()["toMove"] == [0]

            assert endpoint.request("shutdown").result() is None
            endpoint.notify("exit")
            assert daemon.wait() == 0
        finally:
            daemon.kill()
            reader.join()
