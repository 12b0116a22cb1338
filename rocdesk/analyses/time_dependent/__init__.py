"""Does the marker predict who has an event, and when?"""
