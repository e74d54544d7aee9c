"""A file for each kind of figure, named as in `figure_spec.KINDS`. Each has two functions:

`values(subject)` takes records from the results, and `draw(canvas, subject, records)` draws them. The latter returns
those that it had room for, which become the figure's CSV file.
"""
