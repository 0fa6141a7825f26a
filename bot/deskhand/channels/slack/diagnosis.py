"""What `deskhand doctor` checks in Slack."""

from deskhand.channels.channel import Finding, Refused, TryLater
from deskhand.channels.slack.api import Api
from deskhand.channels.slack.directory import Directory
from deskhand.channels.slack.manifest import SCOPES
from deskhand.desk.environment import Environment


async def diagnose(api: Api, environment: Environment, queue_channels: dict[str, str]) -> list[Finding]:
    try:
        answer, headers = await api.probe("auth.test")
    except (Refused, TryLater) as error:
        fix = "Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) on the app's OAuth & Permissions page."
        return [Finding(f"Slack's bot token does not work: {error}", fix)]
    return [
        Finding(f"Slack's bot token works in {answer.get('team') or 'its workspace'}"),
        _scopes(headers.get("x-oauth-scopes")),
        await _events(api, environment),
        *[await _queue(Directory(api), queue, channel) for queue, channel in queue_channels.items()],
    ]


def _scopes(granted: str | None) -> Finding:
    if granted is None:
        return Finding("Slack did not say which scopes the app has")
    if missing := sorted(set(SCOPES) - {scope.strip() for scope in granted.split(",")}):
        fix = "Add them on the app's OAuth & Permissions page, then reinstall the app."
        return Finding(f"The Slack app lacks the scopes {', '.join(missing)}", fix)
    return Finding("The Slack app has every scope it needs")


async def _events(api: Api, environment: Environment) -> Finding:
    if token := environment.get("SLACK_APP_TOKEN", "").strip():
        try:
            await api.probe("apps.connections.open", token)
        except (Refused, TryLater) as error:
            fix = "Set SLACK_APP_TOKEN to an app-level token (xapp-…) with connections:write, from Basic Information."
            return Finding(f"Slack's app token does not work: {error}", fix)
        return Finding("Slack's events arrive by Socket Mode")
    if environment.get("SLACK_SIGNING_SECRET", "").strip():
        return Finding("Slack's events arrive by signed HTTP requests")
    fix = "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for the Events API."
    return Finding("No event from Slack can be accepted", fix)


async def _queue(directory: Directory, queue: str, channel: str) -> Finding:
    subject = f"The Slack channel of the queue {queue} ({channel})"
    setting = f"queues.{queue}.slack in config/desk.yaml"
    try:
        room = await directory.room(channel)
    except (Refused, TryLater) as error:
        fix = f"Set {setting} to the ID at the foot of the channel's details, and /invite the bot there."
        return Finding(f"{subject} cannot be read: {error}", fix)
    if room.is_archived:
        return Finding(f"{subject} is archived", f"Unarchive it, or change {setting}.")
    if room.is_ext_shared or room.is_pending_ext_shared:
        return Finding(f"{subject} is shared with another organisation", f"Set {setting} to an internal channel.")
    if not room.is_member:
        return Finding(f"{subject} does not have the bot in it", "Type /invite in the channel and add the bot.")
    if not room.is_private:
        return Finding(f"{subject} is ready, but public: anyone may join it, read tickets and act on them")
    return Finding(f"{subject} is ready")
