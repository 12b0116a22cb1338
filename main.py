"""Opens the window, or hands a command to the command line."""

import io
import sys
from pathlib import Path

from rocdesk import runtime

_COMMANDS = ("list", "show", "run", "report")


def main() -> int:
    runtime.before_imports()
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(each in _COMMANDS or each.startswith("-") for each in arguments):
        from rocdesk import cli

        runtime.for_command_line()
        # Column names may be in any script, whatever the console's code page.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        return cli.main(arguments)

    from ui.shell import application

    return application.run(Path(arguments[0]) if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
