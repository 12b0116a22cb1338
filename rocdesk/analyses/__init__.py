"""Options and words: one package for each question, which `registry` lists.

`framework` says what an analysis is, and `shared` has what several questions use.
"""
