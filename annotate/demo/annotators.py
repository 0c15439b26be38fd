"""Simulated annotators, with the habits that the 2003 study found in real ones."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class SimulatedAnnotator:
    background: str
    # The chances of listing a general term, of using another wording, and of typing untidily.
    generality: float = 0.3
    rewording: float = 0.2
    untidiness: float = 0.1
    rephrases_the_title: bool = False

    def answer(self, title: str, concepts: str, random: Random) -> str:
        """In `concepts`, "|" parts the concepts, "/" parts the wordings of one, and "?" marks a general term."""
        if self.rephrases_the_title:
            return f"a paper about {title[0].lower()}{title[1:]}"
        lines: list[str] = []
        for concept in concepts.split("|"):
            if not lines or random.random() < (self.generality if concept.startswith("?") else 0.85):
                usual, *others = concept.lstrip("?").split("/")
                lines.append(random.choice(others) if others and random.random() < self.rewording else usual)
        if lines[:2] == ["nausea", "vomiting"] and self.untidiness > 0.1:
            lines[:2] = ["nausea and vomiting"]
        return "\n".join(self._typed(line, random) for line in lines)

    def _typed(self, concept: str, random: Random) -> str:
        if random.random() >= self.untidiness:
            return concept
        return random.choice([f"{concept}.", f"- {concept}", f"the {concept}", f"{concept},", concept.upper()])


ANNOTATORS = [
    SimulatedAnnotator("Physician", generality=0.15),
    SimulatedAnnotator("Nurse", generality=0.6, untidiness=0.25),
    SimulatedAnnotator("Physician", rewording=0.5),
    SimulatedAnnotator("Nurse", generality=0.5, rewording=0.35),
    SimulatedAnnotator("Physician", rephrases_the_title=True),
    SimulatedAnnotator("Physician", generality=0.1, untidiness=0.2),
    SimulatedAnnotator("Nurse", generality=0.45),
]
