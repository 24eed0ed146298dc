"""Curves, groups, mixed optimizers and the scheduler: the code that exports are cut from.

An export takes the top-level definitions that it names, and of the lines between `# if NAME` and `# end`
those that its design needs. So this code must work with any such block left out, and imports nothing
else of lrlab.
"""
