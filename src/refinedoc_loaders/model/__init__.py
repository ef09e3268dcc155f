"""The data types that stages exchange. Coordinates are in points, from the top left of the page as displayed.

Records created once per line are named tuples, which are several times faster to construct than frozen dataclasses.
"""
