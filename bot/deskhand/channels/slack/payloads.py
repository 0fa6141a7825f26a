"""The members of Slack's payloads and answers that Deskhand reads. Slack may leave out nearly any of them."""

import json

import msgspec
from msgspec import Struct, field


def decode_object(text: str | bytes) -> dict[str, object]:
    """Empty for anything but a JSON object."""
    try:
        data = msgspec.json.decode(text)
    except ValueError, RecursionError:
        try:
            # Unlike msgspec, this takes half a surrogate pair, as when an emoji was cut in two.
            data = json.loads(text)
        except ValueError, RecursionError:
            return {}
    return data if isinstance(data, dict) else {}


class File(Struct):
    name: str | None = None
    title: str | None = None
    permalink: str | None = None


class Edit(Struct):
    ts: str = ""


class Metadata(Struct):
    event_payload: dict[str, object] = {}


class Element(Struct):
    """A block, or any part of one."""

    text: object = None
    style: object = None
    elements: list[Element] = []


class Post(Struct):
    """A message event, or a message as the history gives it."""

    type: str = ""
    subtype: str | None = None
    channel: str = ""
    channel_type: str | None = None
    user: str | None = None
    user_team: str | None = None
    bot_id: str | None = None
    text: str | None = None
    ts: str = ""
    thread_ts: str | None = None
    blocks: list[Element] | None = None
    files: list[File] | None = None
    edited: Edit | None = None
    metadata: Metadata | None = None
    message: Post | None = None
    previous_message: Post | None = None


class Authorization(Struct):
    user_id: str = ""
    is_bot: bool = False


class Envelope(Struct):
    event: Post
    team_id: str | None = None
    is_ext_shared_channel: bool | None = None
    authorizations: list[Authorization] | None = None


class Named(Struct):
    id: str = ""


class Option(Struct):
    value: str = ""


class Control(Struct):
    """A pressed button, a menu or a box of a form."""

    action_id: str = ""
    action_ts: str = ""
    value: str | None = None
    selected_option: Option | None = None

    @property
    def answer(self) -> str:
        return self.selected_option.value if self.selected_option else self.value or ""


class Container(Struct):
    channel_id: str = ""
    message_ts: str = ""
    thread_ts: str | None = None


class Press(Struct):
    user: Named
    actions: list[Control]
    trigger_id: str = ""
    channel: Named | None = None
    container: Container = field(default_factory=Container)
    message: Post = field(default_factory=Post)


class FormState(Struct):
    values: dict[str, dict[str, Control]] = {}


class View(Struct):
    id: str
    private_metadata: str
    state: FormState


class Submission(Struct):
    user: Named
    view: View


class Identity(Struct):
    user_id: str = ""
    team_id: str = ""
    enterprise_id: str | None = None


class Profile(Struct):
    real_name: str | None = None
    display_name: str | None = None
    email: str | None = None


class Organisation(Struct):
    enterprise_id: str = ""


class Member(Struct):
    id: str = ""
    team_id: str | None = None
    name: str | None = None
    real_name: str | None = None
    locale: str | None = None
    tz: str | None = None
    profile: Profile = field(default_factory=Profile)
    enterprise_user: Organisation | None = None
    deleted: bool = False
    is_restricted: bool = False
    is_ultra_restricted: bool = False
    is_stranger: bool = False


class MemberAnswer(Struct):
    user: Member = field(default_factory=Member)


class Group(Struct):
    handle: str = ""
    users: frozenset[str] = frozenset()


class Groups(Struct):
    usergroups: list[Group] = []


class Room(Struct):
    id: str = ""
    is_member: bool = True
    is_private: bool = True
    is_archived: bool = False
    is_ext_shared: bool = False
    is_pending_ext_shared: bool = False


class RoomAnswer(Struct):
    channel: Room = field(default_factory=Room)


class Cursor(Struct):
    next_cursor: str = ""


class Page(Struct):
    members: list[str] = []
    messages: list[Post] = []
    response_metadata: Cursor = field(default_factory=Cursor)


class Receipt(Struct):
    channel: str = ""
    ts: str = ""
