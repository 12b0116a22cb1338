"""How accurate is a test when the true status is unknown?"""
