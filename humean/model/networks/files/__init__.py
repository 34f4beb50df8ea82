"""Network files, from bytes to a listing. What could be read two ways is refused."""

from humean.model.networks.files.formats import Layout, read, stored_suffix

__all__ = ["Layout", "read", "stored_suffix"]
