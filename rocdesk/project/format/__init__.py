"""The project file: its schema, its checks and its migrations."""
