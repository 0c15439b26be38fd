"""What is found. These values are also the JSON of `goldsmith agree`."""

from msgspec import Struct

from evaluation.intervals import Estimate

LEVELS = ("phrase", "span", "overlap", "label", "linked", "concept")
COEFFICIENTS = ("cohen_kappa", "fleiss_kappa", "gwet_ac1", "alpha_nominal", "alpha_masi", "alpha_unitizing")
# With more annotators than this, a matrix cannot be read, and its cells get no intervals and open no items.
LARGEST_MATRIX = 24


class Measured(Estimate, frozen=True):
    """A figure over `units` of `unit`. Its interval resamples source documents, and `n` counts them."""

    units: int = 0
    unit: str = ""
    # Why there is no figure.
    undefined: str | None = None
    # For a chance-corrected figure, the agreement that was seen, and the agreement that chance would give.
    observed: float | None = None
    expected: float | None = None


class PairAgreement(Struct, frozen=True):
    annotators: tuple[str, str]
    items: int
    matches: int
    mentions: int
    f1: float | None
    low: float | None = None
    high: float | None = None
    cohen_kappa: Estimate = Estimate()


class Agreement(Struct, frozen=True):
    """Every measure at one level."""

    # The mean over pairs.
    pairwise_f1: Measured
    all_way: Measured
    # The mean over pairs.
    cohen_kappa: Measured
    fleiss_kappa: Measured
    gwet_ac1: Measured
    alpha_nominal: Measured
    alpha_masi: Measured
    alpha_unitizing: Measured
    # Those with two answers or more, and those among them on which any pair differs.
    items: int = 0
    differing_items: int = 0
    pairs: list[PairAgreement] = []
    # The mean F1 of each one's pairs.
    annotators: dict[str, Measured] = {}
    undefined: str | None = None


class Part(Struct, frozen=True):
    """Agreement on some of the items, answers or mentions."""

    name: str
    items: int
    # By level.
    pairwise_f1: dict[str, Measured]
    # At the leading level: with MASI over items for sets, and nominal over words for marks.
    alpha: Measured


class Breakdown(Struct, frozen=True):
    # "stage", "label", "semantic type", "group", "round" or "background".
    by: str
    parts: list[Part]
    # For a background, what the annotators were asked.
    question: str = ""
    # How many rarer values are not listed.
    left_out: int = 0


class AgreementResult(Struct, frozen=True):
    # The level whose `pairwise_f1` suits the task.
    lead: str
    phrase: Agreement
    span: Agreement
    overlap: Agreement
    label: Agreement
    linked: Agreement
    concept: Agreement
    breakdowns: list[Breakdown] = []

    @property
    def levels(self) -> dict[str, Agreement]:
        return {level: getattr(self, level) for level in LEVELS}


def tag(*names: str | int) -> str:
    """Names the items behind a figure."""
    return "-".join(map(str, names))
