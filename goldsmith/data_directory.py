"""The folder that holds an installation's secret key, files and embedded database."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path


def data_directory() -> Path:
    path = Path(os.environ.get("GOLDSMITH_DATA") or user_data_path("goldsmith")).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def stored_secret_key(directory: Path) -> str:
    """The installation's own key, made on first use and readable by its owner alone."""
    path = directory / "secret-key"
    if not path.exists():
        with NamedTemporaryFile("w", dir=directory) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking fails if another process got there first, so both end up with the same key.
            path.hardlink_to(draft.name)
    return path.read_text().strip()
