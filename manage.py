#!/usr/bin/env python
import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    # The same data as `scripts/run`, so that work in a checkout never touches an installed copy's.
    os.environ.setdefault("GOLDSMITH_DATA", str(Path(__file__).resolve().parent / "var"))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "goldsmith.settings")
    execute_from_command_line(sys.argv)
