import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.models.fields import ValueField
from corpus.limits import NAME_CHARACTERS


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    COORDINATOR = "coordinator"


class Member(models.Model):
    """A person in a study. A guest has no account, and nothing here says who they are."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="members")
    user = models.ForeignKey("User", models.PROTECT, null=True, related_name="memberships")
    is_coordinator = models.BooleanField(default=False)
    is_adjudicator = models.BooleanField(default=False)
    # Annotators are numbered from 1, and go by that number wherever answers are shown.
    annotator_number = models.PositiveIntegerField(null=True)
    # The secret in a guest's private link.
    token = models.CharField(max_length=40, unique=True, default=new_token)
    background = ValueField(dict[str, str], default=dict)
    # The words that they agreed to, which the study may change later.
    consented_to = models.TextField(blank=True)
    # Whether they link their marks to concepts.
    links = models.BooleanField(default=True)
    practice_score = models.FloatField(null=True)
    is_qualified = models.BooleanField(default=False)
    exclusion_reason = models.TextField(blank=True)
    # When they first saw other people's answers. From then on they cannot give or change their own.
    unblinded_at = models.DateTimeField(null=True)
    # The name of an annotator whose answers came in files. They have no number until the first is fully imported.
    imported_as = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    imported_in = models.ForeignKey("Import", models.PROTECT, null=True, related_name="members")
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_membership_each"),
            models.UniqueConstraint(fields=["study", "annotator_number"], name="one_annotator_for_each_number"),
            models.CheckConstraint(
                condition=models.Q(user__isnull=False) | models.Q(is_coordinator=False, is_adjudicator=False),
                name="guests_only_annotate",
            ),
        ]

    @property
    def roles(self) -> list[Role]:
        held = (self.annotator_number is not None, self.is_adjudicator, self.is_coordinator)
        return [role for role, has in zip(Role, held, strict=True) if has]

    @property
    def pseudonym(self) -> str:
        return f"Annotator {self.annotator_number}"

    @property
    def resume_path(self) -> str:
        return reverse("resume", args=[self.token])

    @property
    def must_stay_blind(self) -> bool:
        """Whether they still owe answers, and so may not see anyone else's."""
        if self.annotator_number is None or self.unblinded_at or self.exclusion_reason:
            return False
        current = self.study.current_round
        if current.closed_at:
            return False
        if self.study.uses_queue(current):
            return not self.stints.filter(round=current, finished=True).exists()
        return self.answers.filter(round=current, submitted__isnull=False).count() < current.size

    @property
    def may_read_vocabulary(self) -> bool:
        vocabulary = self.study.vocabulary
        return vocabulary is not None and (self.user_id is not None or not vocabulary.stored.licensed)

    @property
    def may_link(self) -> bool:
        return self.links and self.may_read_vocabulary


class Invitation(models.Model):
    study = models.ForeignKey("Study", models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    role = models.CharField(max_length=20, choices=Role)
    for_guests = models.BooleanField()
    single_use = models.BooleanField()
    uses = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(role=Role.ANNOTATOR) | models.Q(for_guests=False, single_use=True),
                name="only_annotators_share_links",
            ),
            models.CheckConstraint(condition=models.Q(single_use=False) | models.Q(uses__lte=1), name="used_once"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def ended(self) -> str:
        """Why the link no longer works, or "" while it does."""
        if self.revoked_at:
            return "has been revoked"
        if self.single_use and self.uses:
            return "has been used"
        return "has expired" if self.expires_at and self.expires_at <= timezone.now() else ""
