"""Does acting on the test do more good than harm?"""
