"""The command line. It never imports Qt."""

from rocdesk.cli.commands import main

__all__ = ["main"]
