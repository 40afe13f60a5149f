"""Writers of the tagged text."""
