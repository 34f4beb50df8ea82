"""Shared by the tests of networks that are given edge by edge."""

from humean.model.networks import File

NAMED = {"Ann Lee": ["Bo", "Zoë"], "Bo": ["Ann Lee"], "Zoë": ["Ann Lee"]}


def neighbours(network):
    size = network.own_size()
    graph, labels = network.build(size, None), network.labels(size)
    return {label: [labels[other] for other in graph.neighbours(node)] for node, label in enumerate(labels)}


def load(content, name="net.csv", **settings):
    content = content.encode() if isinstance(content, str) else content
    return File.parse({"path": name, **settings}, context={"attachments": {name: content}})
