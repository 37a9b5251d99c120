"""Times each case of cases.txt at a usual size and at ten times that, and says which grow faster than they need to.

It also names each command and route that has no case. It exits non-zero if there is any of either.
"""

import argparse
import asyncio
import csv
import html
import json
import re
import shlex
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from urllib.parse import quote
from uuid import uuid4

import archive
from browser import Browser
from site_under_test import Site, running, temporary

ROOT = Path(__file__).resolve().parents[2]
# Sorting, and outgrowing the processor's caches, make honest linear work take more than ten times as long.
ALLOWED = {"flat": 3, "linear": 20}
# A case that is quicker than this at the large size is never flagged: a request, and a command.
QUICK = {False: 0.005, True: 0.05}
# A case is repeated until it has taken this long, or been run this often.
PATIENCE, MOST_ROUNDS = 1.0, 15


@dataclass
class Subject:
    site: Site
    size: int
    hits: int
    browser: Browser | None = None
    known: dict[str, str] = field(default_factory=dict)

    def write_files(self) -> None:
        folder, minutes = self.site.folder, self.size * 60 // 200
        archive.write(folder / "files", {f"r{i}": 30 for i in range(self.size)} | {"long": minutes}, self.size // 20)
        archive.write(folder / "one", {"one": 60}, 1)
        cues = archive.speech("long", minutes)
        (folder / "typed").mkdir()
        (folder / "typed/long.txt").write_text("".join(f"A: {' '.join(cue)}\n\n" for cue in cues))
        words = [(word, i * 0.4) for i, word in enumerate(word for cue in cues for word in cue)]
        hits: dict[str, str] = {}
        for word, start in words:
            hit = f'<kw file="long" channel="1" tbeg="{start:.1f}" dur="0.3" score="0.9" decision="YES"/>'
            hits[word] = hits.get(word, "") + hit
        terms = "".join(f'<kw kwid="{word}"><kwtext>{word}</kwtext></kw>' for word in hits)
        found = "".join(f'<detected_kwlist kwid="{word}">{own}</detected_kwlist>' for word, own in hits.items())
        for name, text in {
            "ecf.xml": f'<ecf><excerpt audio_filename="long" channel="1" tbeg="0" dur="{minutes * 60}"/></ecf>',
            "long.rttm": "".join(f"LEXEME long 1 {start:.1f} 0.3 {word} lex a <NA>\n" for word, start in words),
            "long-terms.xml": f"<kwlist>{terms}</kwlist>",
            "long-hits.xml": f"<kwslist>{found}</kwslist>",
        }.items():
            (folder / name).write_text(text)

    async def found_on(self, path: str, pattern: str, form: str | None = None) -> str:
        assert self.browser is not None
        return html.unescape(re.findall(pattern, (await self.browser.send(path, form)).decode())[0])

    async def value(self, name: str) -> str:
        """What `$name` stands for. All but the first two are worked out once, when they are first needed."""
        if name in ("n", "uuid"):
            return str(uuid4())
        if name not in self.known:
            self.known[name] = await self.work_out(name)
        return self.known[name]

    async def work_out(self, name: str) -> str:
        match name:
            case "size":
                return str(self.size)
            case "hits":
                return str(self.hits)
            case "common" | "rare":
                return str(archive.WORDS[60 if name == "common" else 8000])
            case "design":
                return str(archive.write_design(self.site, ["simulated-60", "reference"]))
            case "hit":
                with (self.site.folder / "export/hits.csv").open() as hits:
                    return next(csv.DictReader(hits))["hit"]
            case "answer":
                return quote(await self.found_on("/studies/s/grading?pilot=1", r'name="answer" value="(.*?)"'))
            case "entrance":
                return await self.found_on("/studies/s/recruiting", r'(/take/s\?pilot=[^"&]*)') + "&simulated=1"
            case "shared":
                return await self.found_on(
                    "/manage/c/recordings/r0", r"/shared/\w+", "action=share&reader=a&days=1&reads=1&hears=1"
                )
            case "consent":
                return await self.found_on(await self.value("entrance"), r'name="consent" value="(\w+)"')
            case "page":
                assert self.browser is not None
                return str(await self.browser.enter(await self.value("entrance") + "&condition=reference"))
        raise KeyError(name)

    async def time(self, verb: str, rest: str) -> float:
        template = Template(rest)
        rest = template.substitute({name: await self.value(name) for name in template.get_identifiers()})
        began = time.perf_counter()
        if verb == "run":
            arguments, _, kept = rest.partition(" > ")
            printed = self.site.run(*shlex.split(arguments))
            if kept:
                (self.site.folder / kept).write_text(printed)
        else:
            assert self.browser is not None
            path, _, body = rest.partition(" ")
            await self.browser.send(path, body if verb == "POST" else None)
        return time.perf_counter() - began


async def measure(subjects: list[Subject], case: str) -> bool:
    """Prints the case's row, and says whether it passed. The sizes take turns, and each has its best time."""
    growth, once, verb, rest = re.findall(r"(\w+) +(once )?(\w+) (.*)", case)[0]
    name = f"`{rest if verb == 'run' else verb + ' ' + rest.split()[0]}`"
    rounds: list[list[float]] = []
    try:
        while not rounds or not (once or len(rounds) == MOST_ROUNDS or sum(map(sum, rounds)) > PATIENCE):
            rounds.append([await subject.time(verb, rest) for subject in subjects])
    except RuntimeError as error:
        print(f"| {name} | | | | | **failed**: {' '.join(str(error).split())} |", flush=True)
        return False
    usual, large = map(min, zip(*rounds, strict=True))
    passed: bool = large <= ALLOWED[growth] * usual or large < QUICK[verb == "run"]
    figures = " | ".join(f"{1000 * it:,.1f}" for it in (usual, large, rounds[0][1]))
    print(f"| {name} | {figures} | {large / usual:.1f} | {growth if passed else f'**over {growth}**'} |", flush=True)
    return passed


def untimed(cases: list[str], log: Path) -> list[str]:
    """A route that is nested under another is known by the end of its pattern."""
    commands = re.findall(r"^## (.*)", (ROOT / "docs/commands.md").read_text(), re.MULTILINE)
    sources = "".join(it.read_text() for folder in ("app/src", "server/src") for it in (ROOT / folder).rglob("*.rs"))
    routes = set(re.findall(r'\.route\(\s*"(.*?)"', sources))
    served = {json.loads(line).get("span", {}).get("route", "") for line in log.read_text().splitlines()}
    left = [it for it in commands if not any(re.search(rf"(^|run ){it}( |$)", case) for case in cases)]
    left += [it for it in sorted(routes) if not any(route.endswith(it) for route in served)]
    return [it for it in left if not any(case.startswith(f"skip {it}:") for case in cases)]


async def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=Path)
    parser.add_argument("--usual", type=int, default=200, help="how many half-hour interviews; at least 40")
    parser.add_argument("--hits", type=int, default=80, help="how many HITs are usual")
    options = parser.parse_args()
    cases = [line for line in Path(__file__).with_name("cases.txt").read_text().splitlines() if line[:1].isalpha()]
    with ExitStack() as stack:
        subjects = [
            Subject(stack.enter_context(temporary(options.executable)), times * options.usual, times * options.hits)
            for times in (1, 10)
        ]
        for subject in subjects:
            subject.write_files()
        print("| Case | Usual, ms | Ten times | Its first run | Ratio | Growth |\n|---|--:|--:|--:|--:|---|")
        passed = True
        for case in cases:
            if case == "serve":
                for subject in subjects:
                    stack.enter_context(running(subject.site, "serve", "--log", "info", "--log-format", "json"))
                    subject.browser = await Browser.open(subject.site)
                    await subject.browser.sign_in(subject.site)
            elif not case.startswith("skip "):
                passed &= await measure(subjects, case)
        left = untimed(cases, subjects[0].site.log)
    print(f"\nWith no case: {', '.join(left) or 'nothing'}")
    return passed and not left


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
