"""Reads a site as other systems would, and prints what it found.

With a second argument, the path of IIIF's JSON schema, each manifest is also checked against that.
"""

import json
import sys
from pathlib import Path
from typing import Any

import requests
from iiif_prezi3 import Collection, Manifest
from sickle import Sickle


def fetch(url: str) -> requests.Response:
    response = requests.get(url, timeout=60)
    response.raise_for_status()
    if response.headers["Access-Control-Allow-Origin"] != "*":
        raise ValueError(f"a viewer on another site could not read {url}")
    return response


def resource(url: str) -> dict[str, Any]:
    found: dict[str, Any] = fetch(url).json()
    (Manifest if found["type"] == "Manifest" else Collection)(**found)
    for schema in sys.argv[2:]:
        import jsonschema

        jsonschema.Draft7Validator(json.loads(Path(schema).read_text())).validate(found)
    return found


def files_of(manifest: dict[str, Any]) -> list[str]:
    pages = [page for canvas in manifest["items"] for page in canvas["items"] + canvas.get("annotations", [])]
    return [annotation["body"]["id"] for page in pages for annotation in page["items"]]


def main(site: str) -> None:
    feed = Sickle(f"{site}/oai")
    records = list(feed.ListRecords(metadataPrefix="oai_dc"))
    by_post = Sickle(f"{site}/oai", http_method="POST")
    sets = {
        it.setName: len(list(by_post.ListIdentifiers(metadataPrefix="oai_dc", set=it.setSpec)))
        for it in feed.ListSets()
    }
    collections = {record.header.identifier.split(":")[2].split("/")[0] for record in records}
    manifests = [resource(item["id"]) for name in collections for item in resource(f"{site}/iiif/{name}")["items"]]
    # Media that is held elsewhere is not this site's to answer for, and is never asked for.
    files = [url for manifest in manifests for url in files_of(manifest) if url.startswith(f"{site}/")]
    found = {
        "repository": feed.Identify().repositoryName,
        "records": len({record.header.identifier for record in records}),
        "first": feed.GetRecord(identifier=records[0].header.identifier, metadataPrefix="oai_dc").metadata,
        "sets": sets,
        "manifests": len(manifests),
        "files": len([fetch(url) for url in files]),
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main(sys.argv[1])
