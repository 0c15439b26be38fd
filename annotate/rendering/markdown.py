from functools import lru_cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# This preset escapes HTML and refuses script links. An image would tell its host who is reading.
_PARSER = MarkdownIt("js-default", {"breaks": True}).disable("image")
# The page's own headings come first.
_TOP_HEADING = 3


@lru_cache(maxsize=16)
def markdown(text: str) -> SafeString:
    tokens = _PARSER.parse(text)
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(_TOP_HEADING + levels.index(token.tag), 6)}"
        # A table's alignment is an inline style, which the content policy forbids.
        token.attrs.pop("style", None)
    return SafeString(_PARSER.renderer.render(tokens, _PARSER.options, {}))
