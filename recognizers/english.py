"""The little English that the recognizers know. Every word is in its `corpus.words.name_form`."""

import re

from corpus.words import name_form


def forms_of(words: str) -> frozenset[str]:
    return frozenset(map(name_form, words.split()))


CONJUNCTIONS = forms_of("and or")
DETERMINERS = forms_of("a an the this that these those its their his her our both each either any some no such")
PREPOSITIONS = forms_of(
    """
    about after against among as at before between by despite during for from in into of on onto over per since than
    through to toward towards under upon versus via vs with within without
    """
)
_OTHER_CLOSED = forms_of(
    """
    also although am are be because been being but can could did do does had has have he here how however i if is it
    may might must neither nor not she should then there therefore they thus was we were what when where whereas
    whether which while who whom whose will would
    """
)
CLOSED_CLASS = CONJUNCTIONS | DETERMINERS | PREPOSITIONS | _OTHER_CLOSED

# Heads that add nothing to the name before them, and which writers therefore put in or leave out.
EMPTY_HEADS = ("disease", "syndrome", "disorder")

# Alone, these tell of a kind of concept, of its course or of the study, and not of which concept is meant.
GENERAL_WORDS = frozenset(EMPTY_HEADS) | forms_of(
    """
    abnormality acute chronic condition deficiency emergency finding illness included injury predisposition progression
    recurrence relapse sign strain susceptibility symptom
    """
)

_CONDITION = re.compile(r"..(?:itis|[oa]sis|oma|pathy|[^r]ia|uria|ism|icity|trophy|lepsy|plasm|ency)$")


def looks_like_a_condition(form: str) -> bool:
    return _CONDITION.search(form) is not None


def looks_like_a_product(form: str) -> bool:
    """A gene, or an enzyme or other protein."""
    return form != "disease" and form.endswith(("ase", "in", "gene", "factor", "receptor", "hormone", "element"))
