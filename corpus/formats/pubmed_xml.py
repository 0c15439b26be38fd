"""PubMed XML, from a search or a baseline file. A structured abstract is its parts as "LABEL: text", a space apart."""

from collections.abc import Iterator

from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.citations import citation
from corpus.markup import Element, elements, root_name, text_of

_MATHS = "{http://www.w3.org/1998/Math/MathML}math"


def claims(source: Source) -> bool:
    return root_name(source) in {"PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "PubmedArticle"}


def read(source: Source) -> Iterator[Record]:
    for record in elements(source, "MedlineCitation", "BookDocument", "DeleteCitation"):
        if record.tag == "DeleteCitation":
            source.note(f"its list of {len(record):,} deleted record(s) was not read.")
            continue
        # PMIDs also occur among the references and comments, so only the record's own child will do.
        pmid = record.find("PMID")
        if pmid is None or not text_of(pmid):
            raise source.error("this record has no PMID.", record.sourceline)
        version = pmid.get("Version", "1")
        article = record if (inner := record.find("Article")) is None else inner
        for formula in article.iter(_MATHS):
            _close_up(formula)
        titles = (text_of(article, path) for path in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
        abstract = " ".join(filter(None, map(_section, article.iterfind("Abstract/AbstractText"))))
        key = text_of(pmid) if version == "1" else f"{text_of(pmid)}v{version}"
        yield record.sourceline or 0, citation(key, next(filter(None, titles), ""), abstract)


def _close_up(formula: Element) -> None:
    """MathML is indented, and that is no space in the formula."""
    for element in formula.iter():
        element.text = (element.text or "").strip()
        if element is not formula:
            element.tail = None


def _section(section: Element) -> str:
    label, words = section.get("Label", "").strip(), text_of(section)
    return f"{label}: {words}" if words and label and label.upper() != "UNLABELLED" else words
