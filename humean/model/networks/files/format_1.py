"""An edge list as results stored in format 1 understood it, so that they keep their nodes, edges and order."""

import re
from decimal import Decimal
from typing import Any

from humean.model.networks.files.edge_list import read_edge_list
from humean.model.networks.files.names import NamedEdges
from humean.model.networks.files.table import Table
from humean.model.networks.listing import Listing

NUMBER = re.compile(r"[-+]?\d{1,30}(\.0*)?|\d(\.\d{1,15})?[eE]\+\d\d")


class _Edges(NamedEdges):
    def _labels(self) -> list[Any]:
        words = [name for name in self.places if not NUMBER.fullmatch(name)]
        return self._as_text(words) if words else [int(Decimal(name)) for name in self.places]


def read_format_1(table: Table, header: bool | None) -> Listing:
    if header is None and table.opening()[0][1][:2] == ["0", "1"]:  # not yet known as pandas' header
        header = False
    return read_edge_list(table, header, _Edges(), stated_layout=True)
