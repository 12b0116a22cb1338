"""The Manuscript tab, and the dialogs on the study that it is written from."""
