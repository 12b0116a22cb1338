"""Which cut-off should I use?"""
