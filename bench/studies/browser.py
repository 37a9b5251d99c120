"""One HTTP/1.1 connection, with no more than a benchmark needs, so that a thousand of them cost little."""

import asyncio
import re
import zlib
from uuid import uuid4

from site_under_test import Site

FORM = "content-type: application/x-www-form-urlencoded\r\n"


class Browser:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.cookie = ""
        # Of the last reply.
        self.head = ""

    @staticmethod
    async def open(site: Site) -> "Browser":
        return Browser(*await asyncio.open_connection("127.0.0.1", site.port, limit=1 << 20))

    def header(self, name: str) -> str:
        found = re.search(f"\r\n{name}: ([^\r]*)", self.head)
        return found[1] if found else ""

    async def send(self, path: str, body: str | None = None, headers: str = FORM) -> bytes:
        """A GET, or with a body a POST. A redirect is not followed, and a refusal is an error."""
        sent = (body or "").encode()
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nhost: localhost\r\naccept-encoding: gzip\r\n"
        length = f"content-length: {len(sent)}\r\n" if sent else ""
        self.writer.write(f"{head}{self.cookie}{headers}{length}\r\n".encode() + sent)
        self.head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        if length := self.header("content-length"):
            reply = await self.reader.readexactly(int(length))
        else:
            chunks = []
            while size := int(await self.reader.readline(), 16):
                chunks.append((await self.reader.readexactly(size + 2))[:-2])
            await self.reader.readline()
            reply = b"".join(chunks)
        if self.header("content-encoding"):
            reply = zlib.decompress(reply, 31)
        if int(self.head[9:12]) >= 400:
            said = re.sub(r"<[^>]*>", " ", reply.decode().split("<main")[-1])
            raise RuntimeError(f"{self.head[9:12]} from {path}: {said[:300]}")
        return reply

    async def enter(self, link: str = "/take/s") -> str:
        """Consents, and gives the HIT's page once that has been loaded."""
        version = re.findall(r'name="consent" value="(\w+)"', (await self.send(link)).decode())[0]
        await self.send(link, f"visit={uuid4()}&consent={version}")
        page = self.header("location")
        await self.send(page)
        return page

    async def sign_in(self, site: Site) -> None:
        """As an administrator."""
        invitation = re.findall(r"/welcome/\S+", site.run("invite", "bench", "--role", "administrator"))[0]
        await self.send(invitation, f"password={uuid4()}")
        self.cookie = f"cookie: {self.header('set-cookie').split(';')[0]}\r\n"
