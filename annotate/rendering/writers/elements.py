"""HTML and SVG without templates, because the command line writes them too, and has no Django settings."""

import re
from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString

# XML cannot hold these, a terminal would obey them, and TeX stops at them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def joined(parts: Iterable[str]) -> SafeString:
    """Each part is escaped, unless it is an element."""
    return SafeString("".join([part if isinstance(part, SafeString) else escape(one_line(part)) for part in parts]))


def element(name: str, *children: str, **attributes: str | float | None) -> SafeString:
    """`class_` is written as class, and `aria_label` as aria-label. An attribute of None or "" is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(one_line(str(value)))}"'
        for key, value in attributes.items()
        if value is not None and value != ""
    )
    return SafeString(f"<{name}{written}>{joined(children)}</{name}>")
