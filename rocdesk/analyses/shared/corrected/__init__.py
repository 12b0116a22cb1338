"""Results that are corrected for subjects whose status was not verified."""
