"""A stand-in on loopback for a publisher's server."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qs


class Reply(NamedTuple):
    body: bytes = b""
    status: int = 200
    headers: dict = {}


@contextmanager
def mock_server():
    """`replies` gives for each path its bytes, a `Reply`, or a function from the posted form to either."""
    state = SimpleNamespace(replies={}, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            reply = state.replies.get(self.path, Reply(status=404))
            if callable(reply):
                form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
                reply = reply({name: values[0] for name, values in form.items()})
            reply = Reply(reply) if isinstance(reply, bytes) else reply
            self.send_response(reply.status)
            for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        server.shutdown()


def imitate_pubmed(server, hits):
    """`hits` gives each term's PMIDs. Any PMID below 900 has a record. The forms that were posted go in `forms`."""
    server.forms = []

    def search(form):
        server.forms.append(form)
        found = next((pmids for term, pmids in hits.items() if term in form["term"]), [])
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in found[: int(form["retmax"])])
        translation = f"<QueryTranslation>{form['term']}[All Fields]</QueryTranslation>"
        return f"<eSearchResult><Count>{len(found)}</Count><IdList>{ids}</IdList>{translation}</eSearchResult>".encode()

    def fetch(form):
        record = (
            "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Article><ArticleTitle>Title <i>{0}</i></ArticleTitle>"
        )
        record += "<Abstract><AbstractText>Words.</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
        records = "".join(record.format(pmid) for pmid in sorted(form["id"].split(",")) if int(pmid) < 900)
        return f"<PubmedArticleSet>{records}</PubmedArticleSet>".encode()

    server.replies |= {"/esearch.fcgi": search, "/efetch.fcgi": fetch}
