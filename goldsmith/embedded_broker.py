"""Kombu's SQLAlchemy transport, made fit to be the default broker."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # Kombu only hides a delivered message, so every poll would read more of them.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    # As a transport option this would be handed to SQLAlchemy, which refuses it.
    polling_interval = 0.1
