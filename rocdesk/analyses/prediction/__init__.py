"""Does the marker add anything, and does a risk score hold in new patients?"""
