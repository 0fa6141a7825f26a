"""The members of an activity that Deskhand reads.

The SDK's own model refuses a whole activity over one null or empty member, and Teams sends both.
"""

from datetime import datetime

from msgspec import Struct, field


class _Members(Struct, rename="camel"):
    pass


class Account(_Members):
    id: str | None = None
    name: str | None = None
    aad_object_id: str | None = None
    role: str | None = None


class Conversation(_Members):
    id: str
    conversation_type: str | None = None
    tenant_id: str | None = None


class ChannelData(_Members):
    tenant: Account | None = None
    team: Account | None = None
    event_type: str | None = None


class Entity(_Members):
    text: object = None
    mentioned: Account | None = None
    timezone: str | None = None


class Attached(_Members):
    content_type: str | None = None
    content_url: str | None = None
    content: object = None
    name: str | None = None


class Activity(_Members):
    type: str
    channel_id: str
    service_url: str
    conversation: Conversation
    id: str | None = None
    timestamp: datetime | None = None
    sender: Account | None = field(name="from", default=None)
    recipient: Account | None = None
    channel_data: ChannelData | None = None
    name: str | None = None
    action: str | None = None
    text: str | None = None
    value: object = None
    locale: str | None = None
    local_timezone: str | None = None
    entities: list[Entity | None] | None = None
    attachments: list[Attached | None] | None = None

    @property
    def tenants(self) -> set[str]:
        in_data = self.channel_data and self.channel_data.tenant and self.channel_data.tenant.id
        return {tenant.lower() for tenant in (self.conversation.tenant_id, in_data) if tenant}


class Member(_Members):
    id: str = ""
    name: str | None = None
    aad_object_id: str | None = None
    object_id: str | None = None
    email: str | None = None
    user_principal_name: str | None = None
    tenant_id: str | None = None
    user_role: str | None = None


class Resource(_Members):
    id: str | None = None


class GroupIds(_Members):
    value: tuple[str, ...] = ()
