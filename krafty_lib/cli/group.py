"""What every command shares: defaults from krafty.toml, and failures as one message."""

import atexit
import gc
from pathlib import Path
from typing import Any

import click

from krafty_lib.errors import KraftyError, is_interrupt

CONFIG_FILE = Path("krafty.toml")
_EXIT_ON_INTERRUPT = 130


class KraftyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        # Imports allocate much and free nothing, so frequent collections only waste time.
        gc.set_threshold(200_000)
        # Nor need Python search all that was imported for garbage as it exits.
        atexit.register(gc.freeze)
        try:
            ctx.default_map = self._defaults_from(CONFIG_FILE)
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            if is_interrupt(error):
                click.echo("Interrupted.", err=True)
                ctx.exit(_EXIT_ON_INTERRUPT)
            if _is_for_the_user(error):
                raise click.ClickException(str(error)) from error
            raise

    def _defaults_from(self, path: Path) -> dict[str, dict[str, Any]]:
        """A top-level key serves every command that has the option; a command's [table], one."""
        if not path.is_file():
            return {}
        import tomllib

        try:
            config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise KraftyError(f"{path} isn't valid TOML: {error}") from error

        defaults: dict[str, dict[str, Any]] = {name: {} for name in self.commands}
        for key, value in sorted(config.items(), key=lambda entry: isinstance(entry[1], dict)):
            if isinstance(value, dict) and key in self.commands:
                for option, setting in value.items():
                    self._set_default(defaults, [key], option, setting)
            else:
                self._set_default(defaults, list(self.commands), key, value)
        return defaults

    def _set_default(
        self, defaults: dict[str, dict[str, Any]], commands: list[str], key: str, value: Any
    ) -> None:
        options = [
            (command, option.opts[0].lstrip("-"), option)
            for command in commands
            for option in self.commands[command].params
            if isinstance(option, click.Option)
        ]
        matches = [entry for entry in options if entry[1] == key.lower().replace("_", "-")]
        if not matches:
            from difflib import get_close_matches

            close = get_close_matches(key, {*commands, *(flag for _, flag, _ in options)}, n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise KraftyError(f"{CONFIG_FILE} sets {key}, which is no option or command.{hint}")
        for command, _, option in matches:
            defaults[command][str(option.name)] = _as_typed(value, option)


def _as_typed(value: Any, option: click.Option) -> Any:
    """A setting as the command line would give it; [item_groups] and the like stay tables."""
    if option.type is click.UNPROCESSED:
        return value
    if isinstance(value, dict):
        value = [f"{name}={meaning}" for name, meaning in value.items()]
    typed = [str(entry) for entry in (value if isinstance(value, list) else [value])]
    return typed if option.multiple else ",".join(typed)


def _is_for_the_user(error: BaseException) -> bool:
    import duckdb

    return isinstance(error, KraftyError | OSError | duckdb.Error)
