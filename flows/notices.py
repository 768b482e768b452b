"""Tells the addresses in KRAFTY_NOTIFY of a failure or a new release, through Prefect's blocks."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from apprise import Apprise
from prefect.blocks.abstract import NotificationBlock
from prefect.blocks.core import Block
from prefect.blocks.notifications import AppriseNotificationBlock, CustomWebhookNotificationBlock
from pydantic import SecretStr

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import is_url
from krafty_lib.progress import say

_SAVED_BLOCK = re.compile(r"[a-z0-9-]+/[a-z0-9-]+")
_SUBJECTS = {"failure": "the refresh of {} failed", "release": "{} has a new release"}


@dataclass(frozen=True)
class Notice:
    event: Literal["failure", "release"]
    db: Path
    body: str


def check_addresses() -> None:
    """A mistake in one would otherwise show only when something has gone wrong."""
    for number, address in enumerate(_addresses(), 1):
        if not _is_usable(address):
            raise KraftyError(
                f"Address {number} of --notify is no webhook (https://...), Apprise URL "
                "(mailto://...) or saved Prefect notification block (slack-webhook/ops)."
            )


def send(notice: Notice) -> None:
    """An address that can't be reached fails neither the refresh nor the other addresses."""
    subject = f"krafty: {_SUBJECTS[notice.event].format(notice.db.name)}"
    for number, address in enumerate(_addresses(), 1):
        try:
            block = _block(address, notice)
            with block.raise_on_failure():
                block.notify(notice.body, subject)  # type: ignore[unused-coroutine]
        except Exception as error:
            # Its message may quote the address, which is a secret.
            say(f"Address {number} of --notify was not reached ({type(error).__name__}).")


def _addresses() -> list[str]:
    """They travel in the environment, since Prefect would publish a flow's parameters."""
    return os.environ.get("KRAFTY_NOTIFY", "").replace(";", " ").split()


def _is_usable(address: str) -> bool:
    if _SAVED_BLOCK.fullmatch(address):
        try:
            return isinstance(Block.load(address), NotificationBlock)
        except ValueError:
            return False
    return is_url(address) or bool(Apprise().add(address))


def _block(address: str, notice: Notice) -> NotificationBlock:
    if is_url(address):
        fields = {"event": notice.event, "warehouse": "{{name}}", "subject": "{{subject}}"}
        # Chat services show the field `text`.
        fields |= {"body": "{{body}}", "text": "{{subject}}\n{{body}}"}
        return CustomWebhookNotificationBlock(
            name=str(notice.db), url=address, json_data=fields, headers=None, cookies=None
        )
    if not _SAVED_BLOCK.fullmatch(address):
        return AppriseNotificationBlock(url=SecretStr(address))
    saved = Block.load(address)
    assert isinstance(saved, NotificationBlock)
    return saved
