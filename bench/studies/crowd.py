"""1,000 workers at once, and durable events through HTTP beside a bare loop. Usage: crowd.py EXECUTABLE"""

import asyncio
import json
import resource
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from browser import Browser
from site_under_test import Site, seconds, serving

WORKERS, BATCHES, BATCH, ROUNDS, BARE_EVENTS = 1000, 5, 20, 3, 5000


async def enter(site: Site) -> tuple[Browser, str]:
    browser = await Browser.open(site)
    return browser, await browser.enter()


async def post_events(worker: tuple[Browser, str], bodies: list[str]) -> None:
    browser, page = worker
    for body in bodies:
        await browser.send(f"/api/v1{page}/events", body)


def detail(sequence: int) -> dict[str, object]:
    heard = {
        "recording": "ada-quill",
        "start": 1.5,
        "end": 9.25,
        "speed": 1.0,
        "query": str(uuid4()),
        "word": 7,
    }
    return {"load": str(uuid4()), "sequence": sequence, "clock": 1.0, **heard}


def batch() -> str:
    return json.dumps([{"id": str(uuid4()), "position": 1, "kind": "listen", **detail(i)} for i in range(BATCH)])


def bare_rate(database: sqlite3.Connection) -> float:
    hits = [key for (key,) in database.execute("SELECT key FROM assignment WHERE kind = 'real'")]
    rows = [(hits[i % len(hits)], str(uuid4()), json.dumps(detail(i))) for i in range(BARE_EVENTS)]
    insert = "INSERT INTO event (assignment, id, position, kind, received_at, detail) VALUES (?, ?, 1, 'bare', 0, ?)"
    started = time.perf_counter()
    for row in rows:
        database.execute(insert, row)
    return BARE_EVENTS / (time.perf_counter() - started)


async def events(site: Site) -> None:
    started = time.perf_counter()
    workers = await asyncio.gather(*(enter(site) for _ in range(WORKERS)))
    print(f"{WORKERS} workers from the link to their first question: {time.perf_counter() - started:.1f} s")
    with closing(sqlite3.connect(site.database, isolation_level=None)) as database:
        database.execute("PRAGMA synchronous = FULL")
        for _ in range(ROUNDS):
            bodies = [[batch() for _ in range(BATCHES)] for _ in workers]
            started = time.perf_counter()
            await asyncio.gather(*map(post_events, workers, bodies))
            ours, bare = (
                WORKERS * BATCHES * BATCH / (time.perf_counter() - started),
                bare_rate(database),
            )
            print(f"events a second: {ours:,.0f} through HTTP, {bare:,.0f} bare, {ours / bare:.1f}x")
        (stored,) = database.execute("SELECT count(*) FROM event WHERE kind = 'listen'").fetchone()
    if stored != ROUNDS * WORKERS * BATCHES * BATCH:
        raise RuntimeError(f"{stored} events were stored")


def main() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with serving(Path(sys.argv[1])) as site:
        asyncio.run(events(site))
        crowd = [
            "--at-once",
            str(WORKERS),
            "--hits",
            str(WORKERS),
            "--url",
            f"http://127.0.0.1:{site.port}",
        ]
        taken = seconds(site.command("study", "simulate", "s", *crowd), site.folder)
        print(f"{WORKERS} whole HITs at once, with no error: {taken:.1f} s")


if __name__ == "__main__":
    main()
