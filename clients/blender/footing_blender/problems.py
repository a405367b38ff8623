"""What stops an export."""


class ExportError(Exception):
    """Something that the artist must change. The message says what, and where."""
