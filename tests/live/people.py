"""People who use a live site over plain HTTP, by the same requests as its pages."""

import json
import re
import uuid
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import requests

from tests.live.site import Site, eventually

ADMIN = {"name": "Ada Admin", "email": "ada@example.org", "password": "correct horse battery"}


def first_words(text: str) -> list[dict[str, object]]:
    return [{"text": word[0], "spans": [word.span()]} for word in islice(re.finditer(r"\S+", text), 3)]


class Person:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.session = requests.Session()
        self.session.trust_env = False

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies.get("goldsmith_csrf") or ""}
        url = path if path.startswith("http") else self.site.url + path
        response = self.session.request(method, url, headers=headers, timeout=120, **options)
        response.raise_for_status()
        return response

    def get(self, path: str) -> str:
        return self.request("GET", path).content.decode()

    def post(self, path: str, data: dict[str, Any] | None = None, file: tuple[str, bytes] | None = None) -> str:
        """Return the address at which the form ends up."""
        return self.request("POST", path, data=data, files={"file": file} if file else None).url


class Admin(Person):
    """The site's first admin. Their methods act on the study that they started last."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.get(site.first_admin_link)
        self.post(site.first_admin_link, ADMIN)

    def start_study(
        self, texts: str, name: str = "titles.txt", reading: dict[str, str] | None = None, **settings: str
    ) -> str:
        form = {"name": "Pilot", "instructions": "List the concepts.", "form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0}
        self.study = self.post("/studies/new/", form | settings).removesuffix("texts/")
        self.post(self.post(f"{self.study}texts/", file=(name, texts.encode())), reading)
        self.wait(seconds=120 + len(texts) / 100_000)
        return self.study

    def wait(self, section: str = "study", seconds: float = 120) -> None:
        eventually(lambda: "HX-Refresh" in self.request("GET", f"{self.study}jobs/?section={section}").headers, seconds)

    def invite(self, kind: str = "shared") -> str:
        page = self.get(self.post(f"{self.study}people/", {"kind": kind, "count": 1}))
        return str(re.findall(r"http[^\"]+/join/[^\"]+", page)[0])

    def latest_export(self) -> str:
        return str(re.findall(r"/studies/\d+/exports/\d+/", self.get(f"{self.study}exports/"))[0])

    def add_vocabulary(self, name: str, content: bytes) -> None:
        self.post(f"{self.study}vocabulary/add/", file=(name, content))
        self.wait()


class Guest(Person):
    def __init__(self, site: Site, link: str, welcome: dict[str, str] | None = None) -> None:
        super().__init__(site)
        self.get(link)
        self.survey = self.post(link, welcome).removeprefix(site.url)
        self._writer, self._sequence = uuid.uuid4().hex, count(1)

    def save(self, position: int, typed: str, **more: object) -> Any:
        save = {"typed": typed, "base": 0, "writer": self._writer, "sequence": next(self._sequence), **more}
        return self.request("PUT", f"/api{self.survey}answers/{position}/", json=save).json()

    def mark_first_words(self) -> Iterator[dict[str, Any]]:
        """At the workbench, submit three marks for each item that is served, and yield the item."""
        item = json.loads(re.findall(r'<script id="start"[^>]*>(.*?)</script>', self.get(self.survey))[0])["turn"][
            "item"
        ]
        while item:
            typed = "\n".join(map(json.dumps, first_words(item["text"])))
            reply = self.save(item["position"], typed, finish="submit")
            yield item
            item = reply["next"]["item"]

    def submit(self, *answers: str) -> None:
        for position, typed in enumerate(answers, 1):
            self.save(position, typed)
        assert self.post(f"{self.survey}submit/").endswith("/thanks/")
