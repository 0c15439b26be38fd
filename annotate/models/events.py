from django.db import models


class Event(models.Model):
    """One line of a study's history. It never quotes an answer."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="events")
    actor = models.ForeignKey("Member", models.PROTECT, related_name="+")
    # Follows the actor's name: "excluded Annotator 3".
    deed = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
