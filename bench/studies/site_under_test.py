"""A release build with a data folder of its own, serving on loopback."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DEMO = Path(__file__).resolve().parents[2] / "assets/demo"


@dataclass
class Site:
    executable: Path
    folder: Path
    port: int = 0
    process: int = 0

    def command(self, *arguments: str) -> list[str]:
        return [str(self.executable), "--data", "data", *arguments]

    def run(self, *arguments: str) -> str:
        done = subprocess.run(self.command(*arguments), cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(done.stderr[-300:])
        return done.stdout

    @property
    def database(self) -> Path:
        return self.folder / "data/earwitness.sqlite"

    @property
    def log(self) -> Path:
        return self.folder / "log"


def seconds(command: list[str], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def paper_design(site: Site, collection: str, layers: list[str]) -> str:
    """Study `s`, with room for any number of workers. It still needs its questions."""
    design = site.run("study", "design", "s", "--collection", collection, "--layers", ",".join(layers))
    design = design.replace("answers_per_cell = 5", "answers_per_cell = 1000")
    design = design.replace("allow_public_collection = false", "allow_public_collection = true")
    return design.replace("sound_check = true", "sound_check = false")


@contextmanager
def temporary(executable: Path) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        yield Site(executable.resolve(), Path(folder))


@contextmanager
def running(site: Site, *command: str) -> Iterator[None]:
    """`command` is `serve` or `demo`."""
    serve, pipe = site.command(*command, "--port", "0"), subprocess.PIPE
    with site.log.open("w") as log, subprocess.Popen(serve, cwd=site.folder, stdout=pipe, stderr=log) as server:
        try:
            assert server.stdout is not None
            site.process, site.port = server.pid, int(re.findall(rb":(\d+)", server.stdout.readline())[0])
            yield
        finally:
            server.kill()


@contextmanager
def serving(executable: Path) -> Iterator[Site]:
    """The demo's recordings and questions, in a study of eleven conditions."""
    with temporary(executable) as site, running(site, "demo", "--simulated-hits", "0"):
        site.run("degrade", "--collection", "demo", "--layer", "simulated-77", "--wer", "0.77")
        design = paper_design(
            site, "demo", ["simulated-77", "pocketsphinx", "whisper-tiny", "whisper-base", "reference"]
        )
        questions = (DEMO / "study.toml").read_text()
        (site.folder / "s.toml").write_text(design + questions[questions.index("[[questions]]") :])
        site.run("study", "open", "s.toml")
        yield site
