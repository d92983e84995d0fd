"""From the bytes of a photo to its aligned faces."""
