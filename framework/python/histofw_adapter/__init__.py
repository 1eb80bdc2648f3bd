"""Lets histofw's judge and worker, which are C++, call problems and solutions in Python.

Nothing here reads a clock or decides whether an answer is right.
"""
