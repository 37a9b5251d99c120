"""The paper's study served to a crowd with audio, while a librarian imports and a researcher exports.

It exits non-zero on any error or lost event, if memory grows, or if search's 99th percentile is over five times
its idle figure. It needs Linux, and stays on loopback.
"""

import argparse
import asyncio
import csv
import json
import os
import random
import re
import resource
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import archive
from browser import Browser
from site_under_test import Site, running, temporary

RECORDINGS, MINUTES = 100, 30
ERROR_RATES = (77, 55, 44, 38)
# As the page does.
FLUSH_SECONDS = 3
# Sixteen seconds at 128 kbit/s.
AUDIO_BYTES = 256_000
IDLE_SEARCHES = 1000
# Each takes a turn this often, and an import is this many hour-long interviews.
STAFF_SECONDS, IMPORTED = 30, 20

T = TypeVar("T")


@dataclass
class Record:
    acknowledged: set[str] = field(default_factory=set)
    errors: list[str] = field(default_factory=list)
    # When each began and ended.
    spans: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    megabytes: list[float] = field(default_factory=list)

    async def timed(self, kind: str, work: Awaitable[T]) -> T:
        began = time.perf_counter()
        result = await work
        self.spans.setdefault(kind, []).append((began, time.perf_counter()))
        return result


@dataclass
class Worker:
    record: Record
    chance: random.Random
    browser: Browser
    page: str = ""
    position: int = 0
    has_keywords: bool = False

    async def begin_question(self) -> bool:
        stage = json.loads(await self.browser.send(f"/api/v1{self.page}"))
        if stage["stage"] == "asking":
            self.position, self.has_keywords = stage["position"], stage["tools"]["keyword_search"]
        return bool(stage["stage"] == "asking")

    async def log(self, route: str, fields: dict[str, object]) -> bytes:
        event = {"id": (name := str(uuid4())), "position": self.position, **fields}
        body = json.dumps([event] if route == "events" else event)
        reply = await self.record.timed(route, self.browser.send(f"/api/v1{self.page}/{route}", body))
        self.record.acknowledged.add(name)
        return reply

    async def search(self) -> None:
        words = self.chance.sample(archive.WORDS[30:3000], self.chance.choice([1, 1, 2]))
        sought = (
            {"q": " ".join(words)} if self.has_keywords else {"metadata": self.chance.choice(archive.WORDS[200:230])}
        )
        await self.log("search", dict(sought))

    async def linger(self, flushes: int, activity: str) -> None:
        for sequence in range(flushes):
            await asyncio.sleep(FLUSH_SECONDS * self.chance.uniform(0.9, 1.1))
            spent = {"kind": "spent", "activity": activity, "seconds": FLUSH_SECONDS}
            await self.log("events", {"load": str(uuid4()), "sequence": sequence, "clock": 1, **spent})

    async def work(self, player: Browser) -> None:
        """One HIT: for each question, a few rounds of searching, opening and listening."""
        self.page = await self.record.timed("enter", self.browser.enter())
        while await self.begin_question():
            for _ in range(self.chance.randint(2, 5)):
                await self.linger(self.chance.randint(1, 4), "searching")
                await self.search()
                await self.linger(1, "searching")
                recording, start = f"r{self.chance.randrange(RECORDINGS)}", self.chance.randrange(6_000_000)
                await self.log("open", {"recording": recording})
                wanted = f"range: bytes={start}-{start + AUDIO_BYTES - 1}\r\n"
                audio = await self.record.timed("audio", player.send(f"{self.page}/media/{recording}/1", None, wanted))
                if len(audio) != AUDIO_BYTES:
                    raise RuntimeError(f"{len(audio)} bytes of audio")
                del audio
                await self.linger(self.chance.randint(2, 5), "listening")
            answer = {"position": self.position, "ending": "answered", "text": self.chance.choice(archive.WORDS[:50])}
            await self.record.timed("answer", self.browser.send(f"/api/v1{self.page}/answer", json.dumps(answer)))
            await self.record.timed("page", self.browser.send(self.page))


async def keep_on(record: Record, delay: float, turn: Callable[[], Awaitable[object]], period: float = 1) -> None:
    await asyncio.sleep(delay)
    while True:
        began = time.perf_counter()
        try:
            await turn()
        except (RuntimeError, OSError, EOFError, IndexError) as error:
            record.errors.append(repr(error))
        await asyncio.sleep(max(0, period - (time.perf_counter() - began)))


async def idle(site: Site) -> Record:
    """The same searches, one at a time, in each condition."""
    record, chance, browser = Record(), random.Random(1), await Browser.open(site)
    workers = [Worker(record, chance, browser, await browser.enter()) for _ in range(11)]
    for worker in workers:
        await worker.begin_question()
        await worker.search()
    record.spans.clear()
    for i in range(IDLE_SEARCHES):
        await workers[i % len(workers)].search()
        await asyncio.sleep(0.01)
    return record


async def crowd(site: Site, workers: int, seconds: int) -> Record:
    record, chance, researcher = Record(), random.Random(2), await Browser.open(site)
    await researcher.sign_in(site)
    batches = iter(sorted((site.folder / "new").iterdir()))

    async def work() -> None:
        browser, player = await Browser.open(site), await Browser.open(site)
        try:
            await Worker(record, chance, browser).work(player)
        finally:
            browser.writer.close()
            player.writer.close()

    async def import_batch() -> None:
        command = site.command("import", str(next(batches)), "--collection", "c")
        process = await asyncio.create_subprocess_exec(*command, cwd=site.folder, stdout=asyncio.subprocess.DEVNULL)
        if await record.timed("import", process.wait()):
            raise RuntimeError("an import failed")

    async def export() -> None:
        await record.timed("export", researcher.send("/studies/s/export.zip"))

    async def weigh() -> None:
        status = Path(f"/proc/{site.process}/status").read_text()
        record.megabytes.append(int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024)

    arrivals = min(30, seconds / 5)
    loops = [keep_on(record, arrivals * i / workers, work) for i in range(workers)]
    loops += [keep_on(record, 10, import_batch, STAFF_SECONDS), keep_on(record, 25, export, STAFF_SECONDS)]
    tasks = [asyncio.create_task(loop) for loop in [*loops, keep_on(record, 0, weigh)]]
    ended, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
    record.errors += [repr(task.exception()) for task in ended]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return record


def row(name: str, spans: list[tuple[float, float]]) -> float:
    """Prints a line of the table, and gives the 99th percentile."""
    times = sorted(1000 * (end - start) for start, end in spans) or [float("nan")]
    median, high = times[len(times) // 2], times[len(times) * 99 // 100]
    print(f"| {name} | {len(spans):,} | {median:,.1f} | {high:,.1f} | {times[-1]:,.1f} |")
    return high


def judge(site: Site, quiet: Record, busy: Record) -> bool:
    print("| Request | Count | Median, ms | 99th percentile | Longest |\n|---|--:|--:|--:|--:|")
    idle_high, highs = row("search, idle", quiet.spans["search"]), {k: row(k, v) for k, v in sorted(busy.spans.items())}
    for task in ("import", "export"):
        during = [it for it in busy.spans["search"] if any(a <= it[0] <= b for a, b in busy.spans.get(task, []))]
        row(f"search, during an {task}", during)
    site.run("study", "export", "s", "--out", "export")
    with (site.folder / "export/events.csv").open() as events:
        lost = busy.acknowledged - {event["event"] for event in csv.DictReader(events)}
    fifth = len(busy.megabytes) // 5
    memory = [statistics.median(busy.megabytes[i * fifth :][:fifth]) for i in range(5)]
    print(f"\nErrors: {len(busy.errors)}", *sorted(set(busy.errors))[:5], sep="\n  ")
    print(f"Events acknowledged: {len(busy.acknowledged):,}; lost: {len(lost)}")
    print(f"The server's own memory in each fifth, MB: {', '.join(f'{it:.0f}' for it in memory)}")
    print(f"Search's 99th percentile is {highs['search'] / idle_high:.1f} times its idle figure")
    return not busy.errors and not lost and memory[4] <= 1.2 * memory[1] and highs["search"] <= 5 * idle_high


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=Path)
    parser.add_argument("--workers", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with temporary(options.executable) as site:
        archive.write(site.folder / "first", {f"r{i}": MINUTES for i in range(RECORDINGS)}, RECORDINGS)
        for batch in range(options.seconds // STAFF_SECONDS + 1):
            archive.write(site.folder / f"new/{batch}", {f"n{batch}-{i}": 60 for i in range(IMPORTED)}, 2)
        site.run("import", "first", "--collection", "c", "--kind", "human")
        for rate in ERROR_RATES:
            site.run("degrade", "--collection", "c", "--wer", f"{rate}%")
        site.run("access", "--collection", "c", "--all", "--clear")
        layers = [*(f"simulated-{rate}" for rate in ERROR_RATES), "reference"]
        site.run("study", "open", str(archive.write_design(site, layers)))
        os.sync()
        with running(site, "serve"):
            quiet = asyncio.run(idle(site))
            before = processor_seconds(site.process), time.process_time()
            busy = asyncio.run(crowd(site, options.workers, options.seconds))
            server, client = processor_seconds(site.process) - before[0], time.process_time() - before[1]
            passed = judge(site, quiet, busy)
            print(site.log.read_text()[:2000], end="")
            print(f"Processor time in {options.seconds} s: the server {server:.0f} s, this client {client:.0f} s")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
