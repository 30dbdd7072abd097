"""The question that a shared browser asks: carry on as somebody, or are you somebody else?"""

from typing import TYPE_CHECKING, Any

from cardkit.core.errors import CardkitError
from cardkit.ui import owners
from cardkit.ui.pages.base import Page, query_of

if TYPE_CHECKING:
    from cardkit.ui.router import Router


class WhoPage(Page):
    template, title = "who.html", "Who is this?"

    def __init__(self, router: "Router", wanted: str) -> None:
        super().__init__(router)
        self.wanted = wanted  # the address to go on to

    @property
    def address(self) -> str:
        return self.wanted

    def _people(self) -> list[owners.Person]:
        return owners.people(self.platform) or [owners.first_person(self.platform)]

    def _go_on(self, person: owners.Person) -> None:
        # The address may be that of what the last person had open.
        named = set(query_of(self.wanted).values())
        others = [other for other in self._people() if other.id != person.id]
        theirs = any(thing.id in named for other in others for thing in other.things.listed())
        person.sit_down()
        self.router.become(person)
        self.router.arrive("" if theirs else self.wanted)

    def do_carry_on(self, id: str) -> None:
        for person in self._people():
            if person.id == id:
                return self._go_on(person)
        raise CardkitError("That person's work has been deleted.")

    def do_somebody_else(self, *, name: str) -> None:
        self._go_on(owners.new_person(self.platform, name))

    def context(self) -> dict[str, Any]:
        return {"people": self._people()}
