"""Figures on screen, and the dialogs that edit, combine and export them."""
