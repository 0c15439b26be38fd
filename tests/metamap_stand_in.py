"""Stands in for MetaMap, which needs a UMLS licence. It replays real output for the texts that were really run.

Usage: FOLDER_OF_SAMPLES [options] INPUT OUTPUT. The text "crash" makes it exit, and "hang" makes it wait for ever.
"""

import re
import subprocess
import sys
from pathlib import Path

samples, *options, given, output = sys.argv[1:]
REPLIES = {"Lung Cancer": "mm2008-format-lung-cancer.xml", "focus of": "mm2008-format-restrict-MSH.xml"}

if "--no-tagger" in options or not {"--sldiID", "--XMLn"} <= set(options):
    sys.exit("### MetaMap ERROR: no tagger.")
with Path(output).open("w") as file:
    for line in Path(given).read_text(encoding="ascii").splitlines():
        key, _, text = line.partition("|")
        if text in ("crash", "hang"):
            file.write("<MMO><CmdLine>")
            file.flush()
            if text == "hang":
                subprocess.run([sys.executable, "-c", "import time; time.sleep(600)", samples], check=False)
            sys.exit(f"Out of memory with {' '.join(options)}")
        name = next((name for start, name in REPLIES.items() if text.startswith(start)), REPLIES["Lung Cancer"])
        file.write(re.sub(r"(?<=<PMID>)[^<]*", key, (Path(samples) / name).read_text()))
        file.flush()
