"""Starts `limn tune` for a test, and talks to it as the page does."""
import http.client
import json
import os
import subprocess
from urllib.parse import urlsplit

from PIL import Image

from browser import LIMN, SOURCE

RENDERS = SOURCE / "examples/renders"


class Server:
    """`limn tune ARGUMENTS` in that folder, until the test ends. Unsaved work is kept in its `state` folder."""

    def __init__(self, test, folder, *arguments, opens=False, env=None):
        self.folder = folder
        command = [LIMN, "tune", *map(str, arguments), "--quiet"] + ([] if opens else ["--no-open"])
        env = {**os.environ, "XDG_STATE_HOME": str(folder / "state"), **(env or {})}
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, env=env)
        test.addCleanup(self.stop)
        self.address = self.process.stdout.readline().strip()
        self.port, self.path = urlsplit(self.address).port, urlsplit(self.address).path

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate()

    def send(self, method, path, body=None, **headers):
        """The response, with its body as `data`. A header's _ stands for -."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            response.data = response.read()
            return response
        finally:
            connection.close()

    def ask(self, verb, **request):
        """The answer, with any pixels as `image` or `patch`."""
        line, _, pixels = self.send("POST", self.path + verb, json.dumps(request)).data.partition(b"\n")
        answer = json.loads(line)
        if answer.get("isPatch"):
            answer["patch"] = pixels
        elif pixels:
            answer["image"] = Image.frombytes("RGBA", (answer["box"]["width"], answer["box"]["height"]), pixels)
        return answer

    def run_in_shell(self, line):
        subprocess.run(["sh", "-c", f'limn() {{ "$0" "$@" --quiet; }}; {line}', LIMN], cwd=self.folder, check=True)


def pixels_of(path):
    with Image.open(path) as image:
        return image.convert("RGBA").tobytes()
