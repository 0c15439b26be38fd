from annotate.models.accounts import User
from annotate.models.adjudication import Comment, Decision, OpenDispute, Seat
from annotate.models.analyses import StoredResult, TaggedItems
from annotate.models.answers import Answer, Revision
from annotate.models.bundles import StoredBundle
from annotate.models.checks import ChangedItem, ConsistencyCheck, ReleaseComparison
from annotate.models.cleaning import ChangeGroup, ChangePlace, Correction, ItemPhrases
from annotate.models.consensus import Consensus, Derived
from annotate.models.events import Event
from annotate.models.exports import Export
from annotate.models.imports import Import
from annotate.models.items import Item
from annotate.models.jobs import Heartbeat, Job, JobResult
from annotate.models.members import Invitation, Member, Role
from annotate.models.releases import Release, ReleaseItem
from annotate.models.resortings import StoredResorting
from annotate.models.rounds import ChosenItem, Opening, PracticeItem, Round, Stint
from annotate.models.rules import RuleComparison, StoredFit
from annotate.models.runs import Run, RunItem
from annotate.models.schemes import Attribute, Guideline
from annotate.models.studies import Question, Study
from annotate.models.trained import TrainedModel
from annotate.models.tuning import ApprovedBlock, FrozenSettings
from annotate.models.uploads import Upload
from annotate.models.vocabularies import StoredVocabulary, StudyVocabulary, VocabularyMove

__all__ = [
    "Answer",
    "ApprovedBlock",
    "Attribute",
    "ChangeGroup",
    "ChangePlace",
    "ChangedItem",
    "ChosenItem",
    "Comment",
    "Consensus",
    "ConsistencyCheck",
    "Correction",
    "Decision",
    "Derived",
    "Event",
    "Export",
    "FrozenSettings",
    "Guideline",
    "Heartbeat",
    "Import",
    "Invitation",
    "Item",
    "ItemPhrases",
    "Job",
    "JobResult",
    "Member",
    "OpenDispute",
    "Opening",
    "PracticeItem",
    "Question",
    "Release",
    "ReleaseComparison",
    "ReleaseItem",
    "Revision",
    "Role",
    "Round",
    "RuleComparison",
    "Run",
    "RunItem",
    "Seat",
    "Stint",
    "StoredBundle",
    "StoredFit",
    "StoredResorting",
    "StoredResult",
    "StoredVocabulary",
    "Study",
    "StudyVocabulary",
    "TaggedItems",
    "TrainedModel",
    "Upload",
    "User",
    "VocabularyMove",
]
