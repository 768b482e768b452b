"""Delivers the outbox to the webhooks, Apprise URLs and saved blocks in KRAFTY_NOTIFY."""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from prefect.blocks.abstract import NotificationBlock
from prefect.blocks.core import Block

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import is_url
from krafty_lib.fao.transport import post_json
from krafty_lib.text.progress import say
from krafty_lib.warehouse.state.outbox import Event, Notice, Outbox, addresses

_SAVED_BLOCK = re.compile(r"[a-z0-9-]+/[a-z0-9-]+")
_SUBJECTS: dict[Event, str] = {
    "release": "{} has a new release",
    "failure": "the refresh of {} failed",
}
# Beyond this, a subject gives the notice's time, lest old news be taken for new.
_LATE = timedelta(minutes=10)


def check_addresses() -> None:
    """A mistake in one would otherwise show only when something has gone wrong."""
    for number, address in enumerate(addresses(), 1):
        try:
            if not is_url(address):
                _block(address)
        except ValueError:
            raise KraftyError(
                f"Address {number} of --notify is no webhook (https://...), Apprise URL "
                "(mailto://...) or saved Prefect notification block (slack-webhook/ops)."
            ) from None


def deliver(outbox: Outbox, *new: Notice) -> None:
    """Send each address what it lacks, oldest first; what doesn't arrive stays in the outbox.

    `new` notices are sent even if the disk is too full to keep them.
    """
    # An address may be a secret, so the outbox and the terminal never get it.
    by_digest = {hashlib.sha256(each.encode()).hexdigest()[:12]: each for each in addresses()}
    if not by_digest:
        return
    notices = [*outbox.waiting(), *new]
    for notice in new:
        outbox.save(notice)
    for number, (digest, address) in enumerate(by_digest.items(), 1):
        try:
            for notice in (each for each in notices if digest not in each.reached):
                _send(address, notice, outbox.db)
                notice.reached.append(digest)
                outbox.save(notice)
        except Exception as error:
            cause = error if isinstance(error, KraftyError) else type(error).__name__
            say(f"Address {number} of --notify was not reached ({cause}); its notice is kept.")
    for notice in notices:
        if by_digest.keys() <= set(notice.reached):
            outbox.remove(notice)


def _send(address: str, notice: Notice, db: Path) -> None:
    subject = f"krafty: {_SUBJECTS[notice.event].format(db.name)}"
    posted_at = datetime.fromisoformat(notice.posted_at)
    if datetime.now(UTC) - posted_at > _LATE:
        subject += f" ({posted_at:%F %R} UTC)"
    if is_url(address):
        fields = {"event": notice.event, "warehouse": str(db), "at": notice.posted_at}
        # Chat services show the field `text`.
        fields |= {"subject": subject, "body": notice.body, "text": f"{subject}\n{notice.body}"}
        post_json(address, fields)
        return
    block = _block(address)
    with block.raise_on_failure():
        block.notify(notice.body, subject)  # type: ignore[unused-coroutine]


def _block(address: str) -> NotificationBlock:
    # Slow to import, and a webhook needs neither.
    from apprise import Apprise
    from prefect.blocks.notifications import AppriseNotificationBlock

    if _SAVED_BLOCK.fullmatch(address):
        if isinstance(saved := Block.load(address), NotificationBlock):
            return saved
    elif Apprise().add(address):
        return AppriseNotificationBlock.model_validate({"url": address})
    raise ValueError("not an address")
