"""NLM's MetaMap, where the operator has installed it. Only the environment can name the program."""

import os
import shlex
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.copies import attached, is_copy
from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats.metamap import as_xml
from corpus.formats.metamap.model import ANNOTATOR
from corpus.formats.metamap.writing import UNREADABLE, line_of
from corpus.traces import trace_in
from recognizers.interface import Method, Outcome, Switch, failed
from vocabulary.lookup import Vocabulary

COMMAND, SECONDS = "GOLDSMITH_METAMAP", "GOLDSMITH_METAMAP_SECONDS"
# It takes seconds to start.
_TEXTS_TOGETHER = 50
_EASY_TEXT = "Lung Cancer"


class MetaMap:
    def __init__(self, vocabulary: Vocabulary | None = None, *, strict: bool = True, **switches: bool) -> None:
        try:
            program = shlex.split(os.environ.get(COMMAND, ""))
            self._patience = int(os.environ.get(SECONDS) or 120)
        except ValueError as error:
            raise InputError(f"{COMMAND} must be a command line, and {SECONDS} a whole number ({error}).") from None
        if not program:
            raise InputError(f"To run NLM's MetaMap, install it and name its program in {COMMAND}.")
        chosen = [f"--{name}" for name, is_on in {"relaxed_model": not strict, **switches}.items() if is_on]
        self._command = [*program, *chosen, "--show_candidates", "--sldiID", "--XMLn"]

    def recognize(self, text: str) -> list[Mention]:
        [outcome] = self.outcomes([text])
        if outcome.failure:
            raise InputError(outcome.failure)
        return outcome.mentions

    def outcomes(self, texts: Iterable[str]) -> Iterator[Outcome]:
        waiting = iter(texts)
        while batch := list(islice(waiting, _TEXTS_TOGETHER)):
            lines = {str(number): line for number, text in enumerate(batch, 1) if (line := line_of(text))}
            answers = self._answers(lines)
            for number, text in enumerate(batch, 1):
                answer = answers.get(str(number), UNREADABLE)
                yield failed(answer) if isinstance(answer, str) else _outcome(answer, text)

    def _answers(self, lines: dict[str, str]) -> dict[str, Document | str]:
        """For each line, the output or why there is none. A crash loses only the text that causes it."""
        answers: dict[str, Document | str] = {}
        while left := {key: line for key, line in lines.items() if key not in answers}:
            found, cause = self._ask(left)
            answers |= found
            if suspect := next((key for key in left if key not in found), None):
                # Its output may only have been lost with the next text's crash.
                if len(left) > 1:
                    found, cause = self._ask({suspect: left[suspect]})
                if suspect not in found:
                    self._check_that_it_works()
                answers[suspect] = found.get(suspect, cause)
        return answers

    def _check_that_it_works(self) -> None:
        found, cause = self._ask({"1": _EASY_TEXT})
        if not found:
            raise InputError(f"MetaMap fails even on “{_EASY_TEXT}”. Is its tagger's server running? {cause}.")

    def _ask(self, lines: dict[str, str]) -> tuple[dict[str, Document], str]:
        """The records that it finished, and what to say about the rest."""
        with TemporaryDirectory(prefix="goldsmith-") as folder:
            given, output, log = (Path(folder) / name for name in ("input", "output", "log"))
            given.write_text("".join(f"{key}|{line}\n" for key, line in lines.items()))
            output.touch()
            ending = self._run([*self._command, str(given), str(output)], output, log, len(lines))
            found = {}
            with suppress(InputError):
                for _, document in as_xml.read(Source(output)):
                    found[document.id] = document
            with log.open("rb") as file:
                file.seek(max(log.stat().st_size - 2000, 0))
                last_words = file.read().decode(errors="replace").strip().rpartition("\n")[2].strip(". ")
        return {key: found[key] for key in lines if key in found}, f"{ending}: {last_words}" if last_words else ending

    def _run(self, command: list[str], output: Path, log: Path, texts: int) -> str:
        with log.open("wb") as file:
            try:
                process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, process_group=0)
            except OSError as error:
                raise InputError(f"The program in {COMMAND} cannot be started ({error.strerror}).") from None
        size, written_at = 0, time.monotonic()
        deadline = written_at + self._patience * (texts + 1)
        try:
            while time.monotonic() < min(written_at + self._patience, deadline):
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(0.2)
                    return f"MetaMap stopped with status {status}" if status else "MetaMap wrote no whole record for it"
                if size != (size := output.stat().st_size):
                    written_at = time.monotonic()
            return f"MetaMap was stopped after {self._patience} seconds"
        finally:
            # The program is a script that starts others.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _outcome(document: Document, text: str) -> Outcome:
    problems = [] if is_copy(document.text, text) else ["it repeats another text"]
    document = attached(document, text, problems.append)
    if problems:
        return failed(f"MetaMap's output does not fit the item: {problems[0]}")
    return Outcome(document.annotations[ANNOTATOR], trace=trace_in(document))


METHOD = Method(
    MetaMap,
    "NLM’s own program, as installed on this server. It links to UMLS, so score it against gold with UMLS ids.",
    switches=(
        Switch("strict", "Strict model", "Leave out names that are themselves several phrases.", default=True),
        Switch("word_sense_disambiguation", "Word sense disambiguation", "Choose among tied concepts."),
        Switch("term_processing", "Term processing", "Take each text as one phrase."),
        Switch("ignore_word_order", "Ignore word order", "Match a name’s words in any order."),
    ),
    title="MetaMap",
    program=COMMAND,
)
