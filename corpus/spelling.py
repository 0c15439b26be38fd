"""One spelling for British and American words, and for Greek letters and their names.

The results are only compared with each other, so a word that comes out wrong ("erobic") does no harm.
"""

import re
import unicodedata

_GREEK = {
    code: unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
_SPACED_GREEK = {code: f" {name} " for code, name in _GREEK.items()}
_BRITISH = re.compile(
    r"[ao](?=e[a-z])|(?<=[a-z]{3}o)u(?=r(?:$|al|ed|ing|ig|ous))|(?<=[a-z]{3}[iy])s(?=e$|ed|er|ing|ation)"
    r"|(?<=[a-z]{2}[bt])re$|(?<=sul)ph|(?<=leu)c(?=o|ae)"
)
_AMERICAN = {"s": "z", "re": "er", "ph": "f", "c": "k"}


def american(word: str) -> str:
    return _BRITISH.sub(lambda found: _AMERICAN.get(found[0], ""), word)


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


def spell_greek(text: str, *, apart: bool = False) -> str:
    """Take lower case. With `apart`, "tnfα" becomes two words."""
    return text.translate(_SPACED_GREEK if apart else _GREEK)
