from datetime import timedelta

from django.utils import timezone

from annotate.models import Event, Member

_ONE_SITTING = timedelta(hours=2)


def record_event(*, by: Member, deed: str) -> None:
    Event.objects.create(study_id=by.study_id, actor=by, deed=deed)


def record_event_once(*, by: Member, deed: str) -> None:
    """For what is done hundreds of times in a sitting."""
    if not Event.objects.filter(study=by.study_id, actor=by, deed=deed, at__gt=timezone.now() - _ONE_SITTING).exists():
        record_event(by=by, deed=deed)
