"""Every exception that the clients raise for a call."""

from typing import ClassVar


class FootingError(Exception):
    """The base of them all. Programs go by the class or `code`; the message is for people."""

    code: str = "error"
    may_have_run = False
    """Whether the call's outcome is unknown. The client never sends such a call again."""


class Refused(FootingError):
    """The daemon answered with an error. A code that this version lacks has no subclass."""

    _classes: ClassVar[dict[str, type["Refused"]]] = {}

    def __init_subclass__(cls) -> None:
        Refused._classes.setdefault(cls.code, cls)

    @staticmethod
    def of(code: str, message: str) -> "Refused":
        """The exception for an error of the protocol, such as that of a batch's item."""
        error = Refused._classes.get(code, Refused)(message)
        error.code = code
        return error


class Invalid(Refused):
    """A key or value is wrong, or the call doesn't suit the clock."""

    code = "invalid"


class NotFound(Refused):
    """There is no such world, id or subscription."""

    code = "not_found"


class Exists(Refused):
    """The name or id is taken."""

    code = "exists"


class Blocked(Refused):
    """Something solid is in the way."""

    code = "blocked"


class LimitExceeded(Refused):
    """The call is beyond one of the daemon's limits."""

    code = "limit"


class UnknownMethod(Refused):
    """The daemon has no such method."""

    code = "unknown_method"


class BadMessage(Refused):
    """The daemon could not read the request."""

    code = "bad_message"


class Unauthorized(Refused):
    """The token is wrong or missing."""

    code = "unauthorized"


class SystemFailure(Refused):
    """The daemon ran out of memory, or could not save a change."""

    code = "system"


class Unavailable(Refused):
    """No node of the cluster served the world in time, so the call did not run."""

    code = "unavailable"


class WorldMoved(Unavailable):
    """Another node serves the world. The client follows it, so a game hardly ever sees this."""

    code = "moved"
    address: str | None = None


class UnknownOutcome(Refused):
    """The node lost touch with etcd, and the change may or may not be kept."""

    code = "unknown_outcome"
    may_have_run = True


class TimedOut(FootingError, TimeoutError):
    """No answer came in time. The call may still take effect."""

    code = "timeout"
    may_have_run = True


class Disconnected(FootingError, ConnectionError):
    """There is no connection. If the call was `sent`, it may have taken effect."""

    code = "disconnected"

    def __init__(self, message: str, sent: bool = False) -> None:
        super().__init__(message)
        self.sent = self.may_have_run = sent


class Backlogged(FootingError):
    """The daemon has left too much unread, so the call was not sent."""

    code = "backlogged"


class ProtocolError(FootingError):
    """What came back is not Footing's protocol."""

    code = "protocol"


class SubscriptionEnded(FootingError):
    """The daemon ended a subscription, or refused it after a reconnection."""

    code = "unsubscribed"

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
