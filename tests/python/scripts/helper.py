"""Imported by its sibling, tasks.py."""


def complain():
    raise ValueError("bad shape\nand a second line")
