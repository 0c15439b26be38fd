import logging
import re

_PRIVATE_LINK = re.compile(r"(/(?:join|resume|first-admin)/)[\w-]+")


class WithoutPrivateLinks(logging.Filter):
    """Whoever holds such a link can act as its owner, so a log must not."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _PRIVATE_LINK.sub(r"\1…", record.getMessage()), None
        return True
