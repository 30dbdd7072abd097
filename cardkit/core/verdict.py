"""What a puzzle or an exercise says to an answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    right: bool
    text: str

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return f"{'Right!' if self.right else 'Not yet.'} {self.text}"

    def _repr_html_(self) -> str:
        from cardkit.ui.picture import still

        return still("verdict.html", verdict=self)
