"""The one error that facecore raises for bad input."""


class FacecoreError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show to a user."""
