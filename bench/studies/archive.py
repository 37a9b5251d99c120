"""Makes up an archive of any size, and the paper's design for it. Words follow Zipf's law, and audio is silence."""

import itertools
import random
import re
from collections import Counter
from pathlib import Path

from site_under_test import DEMO, Site, paper_design

CUE_WORDS, CUE_SECONDS = 12, 5
# MPEG-1 layer III, 32 kbit/s, 48 kHz, mono.
FRAME, FRAME_SECONDS = b"\xff\xfb\x14\xc0".ljust(96, b"\0"), 0.024
QUESTIONS = 20


def vocabulary() -> list[str]:
    """The demo's words, commonest first, and then a long tail of made-up ones."""
    said = " ".join(re.sub(r"<.*?>|.*-->.*", "", it.read_text()) for it in sorted(DEMO.glob("layers/reference/*")))
    known = [word for word, _ in Counter(re.findall(r"[a-z]+", said.lower())).most_common()]
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    made_up = ["".join(parts) for parts in itertools.product(syllables, repeat=3)]
    return known + random.Random(0).sample(made_up, 40_000)


WORDS = vocabulary()
WEIGHTS = list(itertools.accumulate(1 / (rank + 2.7) ** 1.1 for rank in range(len(WORDS))))


def speech(seed: str, minutes: int) -> list[list[str]]:
    """The words of each cue."""
    chance = random.Random(seed)
    return [chance.choices(WORDS, cum_weights=WEIGHTS, k=CUE_WORDS) for _ in range(minutes * 60 // CUE_SECONDS)]


def vtt(cues: list[list[str]]) -> str:
    def stamp(cue: int) -> str:
        minutes, seconds = divmod(cue * CUE_SECONDS, 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}.000"

    lines = (f"{stamp(i)} --> {stamp(i + 1)}\n<v {'QAAA'[i % 4]}>{' '.join(cue)}\n\n" for i, cue in enumerate(cues))
    return "WEBVTT\n\n" + "".join(lines)


def write(folder: Path, minutes: dict[str, int], with_audio: int) -> None:
    """A transcript of each length under its id, a sheet, and audio for the first few."""
    folder.mkdir(parents=True)
    rows = ["id,Title,Narrator,Gender,Birth year,Date,Place,Subject"]
    for i, (name, length) in enumerate(minutes.items()):
        (folder / f"{name}.vtt").write_text(vtt(speech(name, length)))
        narrator, place, subject = (WORDS[at].title() for at in (3000 + i, 200 + i % 30, 300 + i % 200))
        born, date = 1890 + i % 50, f"{1970 + i % 30}-{1 + i % 12:02}-15"
        rows.append(f"{name},Interview with {narrator},{narrator},{'FM'[i % 2]},{born},{date},{place},{subject}")
        if i < with_audio:
            # The last frame makes each file differ.
            frames = FRAME * int(length * 60 / FRAME_SECONDS) + FRAME[:-32] + name.encode().ljust(32)
            (folder / f"{name}.mp3").write_bytes(frames)
    (folder / "sheet.csv").write_text("\n".join(rows))


def write_design(site: Site, layers: list[str]) -> Path:
    """Study `s` on the collection `c`. It asks about `r0` to `r19`."""
    design = paper_design(site, "c", layers)
    for i in range(QUESTIONS):
        *clues, answer = sorted(speech(f"r{i}", 1)[6], key=WORDS.index)[-3:]
        design += f"""
[[questions]]
id = "q{i}"
text = "What was said with {" and ".join(clues)}?"
control = {str(i < 2).lower()}
answers = [{{ accept = ["{answer}"], recording = "r{i}", start = {6 * CUE_SECONDS}, end = {7 * CUE_SECONDS} }}]
"""
    (site.folder / "s.toml").write_text(design)
    return site.folder / "s.toml"
