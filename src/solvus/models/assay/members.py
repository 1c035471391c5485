"""One member of a consensus: a learner, and what it sees of a molecule."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from solvus.arrays import Floats, Indices, batches
from solvus.descriptors.families import FAMILIES
from solvus.descriptors.filtering import informative_columns
from solvus.errors import SolvusError, quoted, require_among
from solvus.learners.catalogue import LEARNERS, Learner, learner_around
from solvus.learners.lessons import Lesson
from solvus.learners.scaling import Scaler
from solvus.models.assay.representations import Representations

# A user's column is one among hundreds of descriptors, and is likely to say more than any of them.
_COLUMN_EMPHASIS = 4.0
_MOST_ROWS_TO_SCALE = 10_000
_BUNDLES = {"basics": ["physchem", "formula_unit", "sigma_moments", "functional_groups"]}


@dataclass(frozen=True)
class Member:
    """`learner` is a name, or a scikit-learn regressor."""

    learner: Any
    families: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, text: str) -> "Member":
        """From a network's name, or from `learner:family+family`."""
        learner, _, rest = "".join(text.lower().split()).partition(":")
        names = rest.split("+") if rest else []
        require_among("descriptor family", names, [*_BUNDLES, *FAMILIES])
        member = cls(learner, [each for name in names for each in _BUNDLES.get(name, [name])])
        require_among("learner", [learner], list(LEARNERS))
        if member.method.takes_table != bool(member.families):
            mend = (
                f"needs descriptors, as in {learner}:estate" if not rest else "takes no descriptors"
            )
            raise SolvusError(f"in the member {quoted(text)}, {learner} {mend}")
        return member

    @property
    def method(self) -> Learner:
        return (
            LEARNERS[self.learner]
            if isinstance(self.learner, str)
            else learner_around(self.learner)
        )

    @property
    def name(self) -> str:
        learner = self.learner if isinstance(self.learner, str) else type(self.learner).__name__
        families = "+".join(self.families)
        for bundle, bundled in _BUNDLES.items():
            families = families.replace("+".join(bundled), bundle)
        return f"{learner}:{families}".rstrip(":")

    @property
    def needs(self) -> list[str]:
        """The representations that it reads."""
        return [*self.families, *filter(None, [self.method.structures])]

    def fit(
        self, known: Representations, molecules: Indices, columns: Floats, lesson: Lesson
    ) -> "FittedMember":
        """Learn a lesson of raw values. The filter and the scaler see only these molecules."""
        values = lesson.values
        centre, spread = (
            float(np.average(values, weights=lesson.weights)),
            float(values.std()) or 1.0,
        )
        kept, scaler = np.zeros(0, np.intp), None
        if self.method.takes_table:
            descriptors = _descriptors(self.families, known, molecules)
            if not len(kept := informative_columns(descriptors)):
                raise SolvusError("none of its descriptors varies")
            if self.method.is_scaled:
                sample = slice(None, None, len(molecules) // _MOST_ROWS_TO_SCALE + 1)
                scaler = Scaler.fit(np.hstack([descriptors[sample, kept], columns[sample]]))
            del descriptors
        blank = FittedMember(self, kept, scaler, None, centre, spread, [values.min(), values.max()])
        standard = replace(lesson, values=(values - centre) / spread)
        return replace(
            blank, predictor=self.method.fit(*blank.inputs(known, molecules, columns), standard)
        )


@dataclass(frozen=True)
class FittedMember:
    """A member that has learned.

    Attributes:
        kept: The descriptors that passed the filter.
        span: The lowest and highest label. No prediction strays beyond them.
    """

    member: Member
    kept: Indices
    scaler: Scaler | None
    predictor: Any
    centre: float
    spread: float
    span: list[float]

    def predict(self, known: Representations, molecules: Indices, columns: Floats) -> Floats:
        standard = np.ravel(self.predictor.predict(*self.inputs(known, molecules, columns)))
        return np.clip(
            self.centre + self.spread * standard.astype(float), self.span[0], self.span[1]
        )

    def inputs(self, known: Representations, molecules: Indices, columns: Floats) -> list[Any]:
        """The structures, the table or both, as the learner takes them."""
        method = self.member.method
        inputs = [known[method.structures].take(molecules)] if method.structures else []
        if method.takes_table:
            descriptors = _descriptors(self.member.families, known, molecules)
            table = np.hstack([descriptors.take(self.kept, axis=1), columns], dtype=np.float32)
            if self.scaler:
                for rows in batches(len(table)):
                    table[rows] = self.scaler(table[rows])
                table[:, len(self.kept) :] *= _COLUMN_EMPHASIS
            inputs.append(table)
        return inputs


def _descriptors(families: list[str], known: Representations, molecules: Indices) -> Floats:
    return np.hstack([known[family][molecules] for family in families])
