"""Fetching a file whole, or saying why not."""

from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from corpus.errors import InputError
from corpus.limits import UPLOAD_BYTES

_TIMEOUT_SECONDS = 60


class NotFoundError(InputError):
    pass


class BusyError(InputError):
    """Asking again may help."""


def download(url: str, path: Path, on_bytes: Callable[[int], object] = int, form: dict[str, str] | None = None) -> None:
    """A form is posted, which keeps a key out of the address and so out of messages."""
    data = urlencode(form).encode() if form else None
    try:
        with urlopen(Request(url, data, headers={"User-Agent": "Goldsmith"}), timeout=_TIMEOUT_SECONDS) as reply:
            # Some publishers answer a missing file with a page, and so does a hospital's proxy.
            if reply.headers.get_content_type() == "text/html":
                raise NotFoundError(f"{url} gave a web page instead of the file.")
            with path.open("wb") as file:
                while block := reply.read(1 << 16):
                    on_bytes(file.write(block))
                    if file.tell() > UPLOAD_BYTES:
                        raise InputError(f"{url} is larger than {UPLOAD_BYTES / 1e9:g} GB, the limit for a download.")
            if reply.length:
                raise HTTPException
    except HTTPError as error:
        kind = (
            NotFoundError if error.code == 404 else BusyError if error.code in (429, 500, 502, 503, 504) else InputError
        )
        raise kind(f"{url} answered {error.code} ({error.reason}). Try again later.") from None
    except URLError as error:
        raise InputError(f"{url} cannot be reached ({error.reason}).") from None
    except (HTTPException, ConnectionError, TimeoutError):
        raise BusyError(f"The download of {url} was cut off. Try again.") from None
