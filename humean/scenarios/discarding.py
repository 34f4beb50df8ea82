"""Freeing a model at once. A Mesa model refers to itself, and Python's collector does not weigh its arrays."""

from humean.model.laboratory import Laboratory


def discard(model: Laboratory) -> None:
    model.__dict__.clear()
