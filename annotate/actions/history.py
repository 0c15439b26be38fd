from annotate.models import Event, Member


def record_event(*, by: Member, deed: str) -> None:
    Event.objects.create(study_id=by.study_id, actor=by, deed=deed)
