import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotate.models.checks
import annotate.models.consensus
import annotate.models.fields
import annotate.models.members
import annotate.models.releases
import annotate.models.rounds
import annotate.models.uploads
import vocabulary.adjustments


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("is_admin", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("file_name", models.CharField(max_length=255)),
                ("reading", annotate.models.fields.ValueField()),
                (
                    "becomes",
                    models.CharField(
                        choices=[
                            ("nothing", "Nothing: take only the texts"),
                            ("answers", "Annotators’ answers"),
                            ("release", "A release: they are finished gold"),
                            ("run", "A recognizer’s run"),
                        ],
                        default="nothing",
                        max_length=10,
                    ),
                ),
                ("author", models.CharField(blank=True, max_length=100)),
                ("searches", annotate.models.fields.ValueField(default=list)),
                ("item_count", models.PositiveIntegerField(default=0)),
                ("notes", annotate.models.fields.ValueField(default=list)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_coordinator", models.BooleanField(default=False)),
                ("is_adjudicator", models.BooleanField(default=False)),
                ("annotator_number", models.PositiveIntegerField(null=True)),
                ("token", models.CharField(default=annotate.models.members.new_token, max_length=40, unique=True)),
                ("background", annotate.models.fields.ValueField(default=dict)),
                ("consented_to", models.TextField(blank=True)),
                ("links", models.BooleanField(default=True)),
                ("practice_score", models.FloatField(null=True)),
                ("is_qualified", models.BooleanField(default=False)),
                ("exclusion_reason", models.TextField(blank=True)),
                ("unblinded_at", models.DateTimeField(null=True)),
                ("imported_as", models.CharField(blank=True, max_length=200)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("task", models.CharField(choices=[("list", "List"), ("span", "Span")], default="list", max_length=10)),
                ("instructions", models.TextField()),
                ("guideline_number", models.PositiveIntegerField(default=1)),
                ("labels", annotate.models.fields.ValueField(default=list)),
                ("attributes", annotate.models.fields.ValueField(default=list)),
                ("completes", models.BooleanField(default=False)),
                ("one_at_a_time", models.BooleanField(default=False)),
                ("practice_count", models.PositiveSmallIntegerField(default=0)),
                ("qualifying_score", models.PositiveSmallIntegerField(default=0)),
                ("consent", models.TextField(blank=True)),
                ("questions", annotate.models.fields.ValueField(default=list)),
                ("allows_nothing", models.BooleanField(default=False)),
                ("cleaning_off", annotate.models.fields.ValueField(default=list)),
                ("confirms_cleaning", models.BooleanField(default=False)),
                ("rule", models.CharField(default="half", max_length=20)),
                ("is_demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("item_count", models.PositiveIntegerField(default=0)),
                ("version", models.PositiveBigIntegerField(default=1)),
                ("rules_version", models.PositiveIntegerField(default=1)),
                ("votes_version", models.PositiveBigIntegerField(default=0)),
                ("fit_number", models.PositiveIntegerField(default=0)),
                ("fitted_for", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("host", models.CharField(max_length=255)),
                ("process", models.PositiveIntegerField()),
                ("slots", models.PositiveSmallIntegerField()),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("host", "process"), name="one_heartbeat_each")],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("digest", models.BigIntegerField()),
                ("group", models.CharField(blank=True, max_length=200)),
                ("genre", models.CharField(blank=True, max_length=200)),
                ("split", models.CharField(blank=True, max_length=200)),
                ("meta", annotate.models.fields.ValueField(default=dict)),
                (
                    "imported_in",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rows", to="annotate.import"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="all_items",
                        to="annotate.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Importing"),
                            ("fetch", "Asking PubMed"),
                            ("export", "Exporting"),
                            ("compile", "Preparing the vocabulary"),
                            ("refresh", "Counting votes"),
                            ("fit", "Learning the annotators’ reliability"),
                            ("compare rules", "Comparing the rules"),
                            ("freeze", "Freezing the release"),
                            ("train", "Training the model"),
                            ("check", "Checking the gold"),
                            ("compare releases", "Comparing the releases"),
                            ("run", "Running the recognizer"),
                            ("run chunk", "Run Chunk"),
                            ("analyse", "Computing results"),
                            ("bundle", "Preparing the report"),
                            ("sweep", "Sweep"),
                        ],
                        max_length=20,
                    ),
                ),
                ("arguments", annotate.models.fields.ValueField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("published_at", models.DateTimeField(null=True)),
                ("lease_ends_at", models.DateTimeField(null=True)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(null=True)),
                ("unit", models.CharField(blank=True, max_length=50)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="annotate.job"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
            ),
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.member",
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("taken_at", models.DateTimeField(null=True)),
                ("skipped", annotate.models.fields.ValueField(default=list)),
                ("hides_names", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="imported_in",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="members", to="annotate.import"
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="started_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
            ),
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="comments", to="annotate.item"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "holds",
                    models.CharField(
                        choices=[("empty", "Empty"), ("mentions", "Mentions"), ("nothing here", "Nothing Here")],
                        default="empty",
                        max_length=20,
                    ),
                ),
                ("active_ms", models.PositiveBigIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("needs_reply", models.BooleanField(default=False)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="annotate.item",
                    ),
                ),
                (
                    "imported_in",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="annotate.import",
                    ),
                ),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="annotate.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("number", models.PositiveIntegerField(null=True)),
                ("study_version", models.PositiveBigIntegerField(default=0)),
                ("summary", annotate.models.fields.ValueField(default=annotate.models.releases.ReleaseSummary)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="releases", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReleaseComparison",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("counts", annotate.models.fields.ValueField(default=annotate.models.checks.ChangeCounts)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "newer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="comparisons", to="annotate.release"
                    ),
                ),
                (
                    "older",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.release"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("informed", models.BooleanField(default=False)),
                ("typed", models.TextField(blank=True)),
                ("mentions", annotate.models.fields.ValueField()),
                ("nothing_here", models.BooleanField()),
                ("unsure", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("guideline", models.PositiveIntegerField(default=0)),
                ("writer", models.CharField(max_length=40)),
                ("sequence", models.PositiveIntegerField(default=0)),
                ("active_ms", models.PositiveIntegerField(default=0)),
                ("saved_at", models.DateTimeField(auto_now_add=True)),
                (
                    "answer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="annotate.answer",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="before_feedback",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotate.revision",
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="latest",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.revision"
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="submitted",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.revision"
            ),
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "scope",
                    models.CharField(
                        choices=[("all", "All"), ("unanswered", "Unanswered"), ("chosen", "Chosen")],
                        default="all",
                        max_length=10,
                    ),
                ),
                ("scope_count", models.PositiveIntegerField(default=0)),
                ("disregarded", annotate.models.fields.ValueField(default=list)),
                ("overlap", models.PositiveSmallIntegerField(null=True)),
                ("doubled", models.PositiveSmallIntegerField(default=0)),
                ("shuffled", models.BooleanField(default=False)),
                ("cursor", annotate.models.fields.ValueField(default=annotate.models.rounds.Cursor)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "feedback",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="annotate.release"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Opening",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("replaces", models.BooleanField(default=False)),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.item"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="openings",
                        to="annotate.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ChosenItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.PositiveIntegerField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.item"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chosen",
                        to="annotate.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="round",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="annotate.round"
            ),
        ),
        migrations.CreateModel(
            name="RuleComparison",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.study",
                    ),
                ),
                ("study_version", models.PositiveBigIntegerField()),
                ("made_at", models.DateTimeField(auto_now=True)),
                ("alternatives", annotate.models.fields.ValueField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredFit",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.study",
                    ),
                ),
                ("fit", annotate.models.fields.ValueField()),
                ("is_applied", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="PracticeItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("gold", annotate.models.fields.ValueField()),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="practice", to="annotate.item"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="practice", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OpenDispute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=10)),
                ("severity", models.PositiveSmallIntegerField()),
                ("likeness", models.BigIntegerField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="open_disputes",
                        to="annotate.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="members", to="annotate.study"
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=annotate.models.members.new_token, max_length=40, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("adjudicator", "Adjudicator"),
                            ("coordinator", "Coordinator"),
                        ],
                        max_length=20,
                    ),
                ),
                ("for_guests", models.BooleanField()),
                ("single_use", models.BooleanField()),
                ("uses", models.PositiveIntegerField(default=0)),
                ("expires_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="annotate.study"
            ),
        ),
        migrations.CreateModel(
            name="Guideline",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="guidelines", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("runs", annotate.models.fields.ValueField()),
                ("clusters", annotate.models.fields.ValueField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="frozen_settings", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("choices", annotate.models.fields.ValueField()),
                ("file", models.FileField(upload_to="")),
                ("item_count", models.PositiveIntegerField(default=0)),
                ("mention_count", models.PositiveBigIntegerField(default=0)),
                ("left_out", annotate.models.fields.ValueField(default=dict)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exports", to="annotate.study"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("deed", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accept", "accept"),
                            ("reject", "reject"),
                            ("pick", "pick"),
                            ("change", "change"),
                            ("add", "add"),
                            ("reopen", "reopen"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject", annotate.models.fields.ValueField()),
                ("replacement", annotate.models.fields.ValueField(null=True)),
                ("seen", annotate.models.fields.ValueField()),
                ("reason", models.TextField(blank=True)),
                ("step", models.UUIDField(db_index=True)),
                ("likeness", models.BigIntegerField(null=True)),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="annotate.item"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="annotate.member"
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=16)),
                (
                    "deed",
                    models.CharField(
                        choices=[
                            ("accept", "accept"),
                            ("refuse", "refuse"),
                            ("reword", "reword"),
                            ("edit", "edit"),
                            ("merge", "merge"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rule", models.CharField(blank=True, max_length=20)),
                ("before", models.TextField()),
                ("after", annotate.models.fields.ValueField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("undone_at", models.DateTimeField(null=True)),
                ("changed_in", models.PositiveBigIntegerField()),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="corrections",
                        to="annotate.item",
                    ),
                ),
                (
                    "confirmed_by",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="annotate.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ConsistencyCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("study_version", models.PositiveBigIntegerField(default=0)),
                ("found", models.PositiveIntegerField(default=0)),
                ("worst", annotate.models.fields.ValueField(default=list)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consistency_checks",
                        to="annotate.study",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ChangePlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=16)),
                ("safe_lines", models.PositiveIntegerField()),
                ("doubtful_lines", models.PositiveIntegerField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.item"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="change_places",
                        to="annotate.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ChangeGroup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=16)),
                ("rule", models.CharField(max_length=20)),
                ("before", models.TextField()),
                ("after", annotate.models.fields.ValueField()),
                ("doubt", models.TextField(blank=True)),
                ("safe_lines", models.PositiveIntegerField(default=0)),
                ("doubtful_lines", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("reviewed", "Reviewed")], default="open", max_length=10
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="change_groups",
                        to="annotate.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApprovedBlock",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("genre", models.TextField(blank=True)),
                ("concept", models.TextField()),
                ("words", models.TextField(blank=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="blocks", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("number", models.PositiveIntegerField(null=True)),
                ("recognizer", models.CharField(max_length=100)),
                ("options", annotate.models.fields.ValueField(null=True)),
                ("model", models.FileField(blank=True, upload_to="")),
                ("model_name", models.CharField(blank=True, max_length=255)),
                ("adjustments", annotate.models.fields.ValueField(default=vocabulary.adjustments.Adjustments)),
                ("item_count", models.PositiveIntegerField(default=0)),
                ("mention_count", models.PositiveBigIntegerField(default=0)),
                ("held_back_count", models.PositiveBigIntegerField(default=0)),
                ("failed_count", models.PositiveIntegerField(default=0)),
                (
                    "based_on",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.run"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("mentions", annotate.models.fields.ValueField()),
                ("unadjusted", annotate.models.fields.ValueField(null=True)),
                ("failure", models.TextField(blank=True)),
                ("trace", annotate.models.fields.ValueField(null=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.item"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="annotate.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cursor", annotate.models.fields.ValueField(default=annotate.models.rounds.Cursor)),
                ("partners", annotate.models.fields.ValueField(default=dict)),
                ("done", models.PositiveIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
                ("seen_at", models.DateTimeField(auto_now=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stints", to="annotate.member"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stints",
                        to="annotate.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredBundle",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("runs", annotate.models.fields.ValueField()),
                ("results", models.CharField(max_length=400)),
                ("design", annotate.models.fields.ValueField(null=True)),
                ("file", models.FileField(upload_to="")),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="bundles", to="annotate.release"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="bundles", to="annotate.study"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StoredResorting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("resorting", annotate.models.fields.ValueField()),
                ("words", models.TextField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="resortings", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("analysis", models.CharField(max_length=40)),
                ("runs", models.CharField(blank=True, max_length=200)),
                ("shape", models.CharField(max_length=32)),
                ("setting", models.CharField(max_length=32)),
                ("content", models.TextField(blank=True)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="results", to="annotate.release"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="results", to="annotate.study"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StoredVocabulary",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to="")),
                ("concepts", models.PositiveIntegerField()),
                ("names", models.PositiveIntegerField()),
                ("origins", annotate.models.fields.ValueField()),
                ("licensed", models.BooleanField()),
                ("notes", annotate.models.fields.ValueField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudyVocabulary",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subset", annotate.models.fields.ValueField()),
                ("overlay", annotate.models.fields.ValueField()),
                (
                    "stored",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.storedvocabulary"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="study",
            name="vocabulary",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.studyvocabulary"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="vocabulary",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.studyvocabulary"
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="vocabulary",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.studyvocabulary"
            ),
        ),
        migrations.CreateModel(
            name="TaggedItems",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=20)),
                ("count", models.PositiveIntegerField()),
                ("positions", models.BinaryField()),
                (
                    "result",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="annotate.storedresult",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to=annotate.models.uploads._unguessable_name)),
                ("searches", annotate.models.fields.ValueField(default=list)),
                ("notes", annotate.models.fields.ValueField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(null=True)),
                ("number", models.PositiveIntegerField(null=True)),
                ("recognizer", models.CharField(max_length=100)),
                ("choices", annotate.models.fields.ValueField()),
                ("file", models.FileField(blank=True, upload_to="")),
                ("trained_on", annotate.models.fields.ValueField(null=True)),
                ("report", annotate.models.fields.ValueField(default=dict)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.job"
                    ),
                ),
                (
                    "negatives",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.storedvocabulary",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trained_models", to="annotate.study"
                    ),
                ),
                (
                    "vocabulary",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.studyvocabulary"
                    ),
                ),
                (
                    "texts",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="trained_models",
                        to="annotate.upload",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="upload",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="imports", to="annotate.upload"
            ),
        ),
        migrations.CreateModel(
            name="VocabularyMove",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ids_in_use", models.PositiveIntegerField()),
                ("changes", annotate.models.fields.ValueField()),
                (
                    "stored",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.storedvocabulary"
                    ),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Consensus",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="consensus",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("fresh_for", models.PositiveIntegerField(default=0)),
                ("invalidations", models.PositiveIntegerField(default=0)),
                ("derived", annotate.models.fields.ValueField(default=annotate.models.consensus.Derived)),
                ("votes_digest", models.BigIntegerField(default=0)),
                ("voters", models.PositiveIntegerField(default=0)),
                ("cleaning_changes", models.PositiveIntegerField(default=0)),
                ("gold_mentions", models.PositiveIntegerField(default=0)),
                ("open_disputes", models.PositiveIntegerField(default=0)),
                ("flagged_decisions", models.PositiveIntegerField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consensus",
                        to="annotate.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ItemPhrases",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                ("keys", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="item_phrases", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ChangedItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                (
                    "presence",
                    models.CharField(
                        choices=[("shared", "Shared"), ("new", "New"), ("dropped", "Dropped")], max_length=10
                    ),
                ),
                ("changes", annotate.models.fields.ValueField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.item"
                    ),
                ),
                (
                    "comparison",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="annotate.releasecomparison",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("comparison", "position"), name="each_item_once_in_a_comparison")
                ],
            },
        ),
        migrations.CreateModel(
            name="ReleaseItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("derived", annotate.models.fields.ValueField()),
                ("round", models.PositiveSmallIntegerField(db_default=1, default=1)),
                ("history", annotate.models.fields.ValueField(null=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.item"
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="annotate.release",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("release", "position"), name="each_item_once_in_a_release")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("answer", "number"), name="one_revision_for_each_number"),
        ),
        migrations.AddIndex(
            model_name="opening",
            index=models.Index(fields=["round", "first", "id"], name="annotate_op_round_i_c1dd61_idx"),
        ),
        migrations.AddConstraint(
            model_name="chosenitem",
            constraint=models.UniqueConstraint(fields=("round", "place"), name="one_item_in_each_place"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["annotator", "round", "state"], name="annotate_an_annotat_301473_idx"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["round", "state", "touched_at"], name="annotate_an_round_i_965383_idx"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("needs_reply", True)), fields=["round"], name="answers_that_need_a_reply"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("item", "annotator", "round"), name="one_answer_each"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_round_for_each_number"),
        ),
        migrations.AddIndex(
            model_name="opendispute",
            index=models.Index(fields=["study", "position"], name="annotate_op_study_i_8c9bb0_idx"),
        ),
        migrations.AddIndex(
            model_name="opendispute",
            index=models.Index(fields=["study", "likeness", "position"], name="annotate_op_study_i_2b45f9_idx"),
        ),
        migrations.AddIndex(
            model_name="opendispute",
            index=models.Index(fields=["study", "-severity", "position"], name="annotate_op_study_i_668dfb_idx"),
        ),
        migrations.AddIndex(
            model_name="opendispute",
            index=models.Index(
                fields=["study", "kind", "-severity", "position"], name="annotate_op_study_i_98203f_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_membership_each"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                fields=("study", "annotator_number"), name="one_annotator_for_each_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("user__isnull", False),
                    models.Q(("is_adjudicator", False), ("is_coordinator", False)),
                    _connector="OR",
                ),
                name="guests_only_annotate",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["digest", "study"], name="annotate_it_digest_3e24cd_idx"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "position"), name="one_item_in_each_position"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("key", "study"), name="one_item_for_each_id"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("role", "annotator"), models.Q(("for_guests", False), ("single_use", True)), _connector="OR"
                ),
                name="only_annotators_share_links",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                condition=models.Q(("single_use", False), ("uses__lte", 1), _connector="OR"), name="used_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="guideline",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_guideline_for_each_number"),
        ),
        migrations.AddIndex(
            model_name="correction",
            index=models.Index(fields=["study", "key"], name="annotate_co_study_i_e85949_idx"),
        ),
        migrations.AddIndex(
            model_name="correction",
            index=models.Index(fields=["study", "changed_in"], name="annotate_co_study_i_d768d2_idx"),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.UniqueConstraint(
                condition=models.Q(("undone_at", None), models.Q(("rule", ""), _negated=True)),
                fields=("study", "key"),
                name="one_verdict_each",
            ),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.CheckConstraint(
                condition=models.Q(("confirmed_by", models.F("made_by")), _negated=True),
                name="nobody_confirms_their_own",
            ),
        ),
        migrations.AddIndex(
            model_name="changeplace",
            index=models.Index(fields=["study", "key", "position"], name="annotate_ch_study_i_e3000d_idx"),
        ),
        migrations.AddIndex(
            model_name="changegroup",
            index=models.Index(
                fields=["study", "state", "-safe_lines", "id", "rule"], name="annotate_ch_study_i_63d2a0_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="changegroup",
            index=models.Index(
                fields=["study", "state", "-doubtful_lines", "id", "rule"], name="annotate_ch_study_i_62d672_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="changegroup",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_group_for_each_change"),
        ),
        migrations.AddIndex(
            model_name="runitem",
            index=models.Index(
                condition=models.Q(("failure", ""), _negated=True), fields=["run", "position"], name="failed_run_items"
            ),
        ),
        migrations.AddConstraint(
            model_name="runitem",
            constraint=models.UniqueConstraint(fields=("run", "position"), name="each_item_once_in_a_run"),
        ),
        migrations.AddConstraint(
            model_name="stint",
            constraint=models.UniqueConstraint(fields=("round", "annotator"), name="one_stint_each"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_run_for_each_number"),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_release_for_each_number"),
        ),
        migrations.AddConstraint(
            model_name="taggeditems",
            constraint=models.UniqueConstraint(fields=("result", "key"), name="each_tag_once_in_a_result"),
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_model_for_each_number"),
        ),
        migrations.AddIndex(
            model_name="consensus",
            index=models.Index(fields=["study", "fresh_for"], name="annotate_co_study_i_b94273_idx"),
        ),
        migrations.AddIndex(
            model_name="consensus",
            index=models.Index(fields=["study", "position"], name="annotate_co_study_i_3e9cf4_idx"),
        ),
    ]
