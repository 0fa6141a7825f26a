"""People and places on a platform."""

from msgspec import Struct


class Address(Struct, frozen=True, omit_defaults=True, gc=False):
    """A place to post to. `shared` means that others can read it; `route` is the channel's own."""

    platform: str
    channel: str
    thread: str = ""
    shared: bool = False
    route: str = ""


class User(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the platform and the desk know of a person. `external` marks guests and other organisations."""

    platform: str
    id: str
    name: str = ""
    email: str = ""
    locale: str = ""
    timezone: str = ""
    groups: tuple[str, ...] = ()
    metadata: dict[str, object] = {}
    external: bool = False

    @property
    def shown_name(self) -> str:
        return self.name or self.email or self.id


class Attachment(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    url: str = ""
