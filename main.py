"""Opens the window, or hands a command to the command line."""

import io
import sys

from rocdesk import runtime
from rocdesk.paths import user_path

_COMMANDS = ("list", "show", "run", "report", "details")


def main() -> int:
    runtime.before_imports()
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(each in _COMMANDS or each.startswith("-") for each in arguments):
        from rocdesk import cli

        runtime.for_command_line()
        # Column names may be in any script, whatever the console's code page.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return cli.main(arguments)

    from ui.shell import application

    return application.run(user_path(arguments[0]) if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
