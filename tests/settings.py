"""The real settings, with the data in a folder that goes when the tests end."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="goldsmith-tests-")
os.environ.update(GOLDSMITH_DATA=_folder.name, GOLDSMITH_CACHE=f"{_folder.name}/cache", GOLDSMITH_URL="")

from goldsmith.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
