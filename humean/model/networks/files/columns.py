"""Which row of an edge list is its header, and which columns hold the ends."""

import re

from humean.model.networks.files.names import is_whole
from humean.model.networks.files.table import Row, Table, filled, line_error

END_COLUMNS = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("ego", "alter"), ("sender", "receiver"),
    ("fromnodeid", "tonodeid"), ("node1", "node2"), ("nodea", "nodeb"), ("vertex1", "vertex2"), ("end1", "end2"),
]  # fmt: skip
R_HEADERS = [["V1", "V2"], ["X1", "X2"]]
NAME_THE_ENDS = "add a header that names source and target"
OR_MATRIX = "a matrix must be square, with no title or totals"
OR_ADJACENCY_LIST = 'if each row is a node and its neighbours, set layout = "adjacency-list"'


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def end_columns(header: list[str]) -> tuple[int, int] | None:
    names = [plain(name) for name in header]
    return next(((names.index(a), names.index(b)) for a, b in END_COLUMNS if a in names and b in names), None)


def find_header(table: Table, stated: bool | None) -> Row | None:
    opening = table.opening()
    if stated is not None:
        return opening[0] if stated else None
    for place, (number, cells) in enumerate(opening):
        if end_columns(cells):
            for above in opening[:place]:
                if len(filled(above[1])) == len(filled(cells)):
                    raise line_error(*above, "comes before the header; if it is a title, start it with '# '")
            return number, cells
    return opening[0] if _heads_the_rest(table, *opening) else None


def _heads_the_rest(table: Table, first: Row, *rest: Row) -> bool:
    """Whether a first row that does not name the ends is a header all the same."""
    number, cells = first
    names = filled(cells)[:2]
    if not rest or len(names) < 2:
        return False
    if not cells[0] and all(row[0] for _, row in rest):  # over a column of row names
        return True
    numbers_below = {is_whole(cell) for _, row in rest for cell in filled(row)[:2]}
    if all(map(is_whole, names)):
        return names == ["0", "1"] and numbers_below == {False}  # as pandas numbers its columns
    if any(name in row for _, row in table.rows(number) for name in names):
        return False
    if names in R_HEADERS or (numbers_below == {True} and not any(map(is_whole, names))):
        return True
    raise line_error(number, cells, "may be a header or an edge; set header = true or header = false")


def _counts_rows(rows: list[Row]) -> bool:
    firsts = [cells[0] for _, cells in rows]
    return any(firsts == [str(start + place) for place in range(len(rows))] for start in (0, 1))


def unheaded_columns(table: Table) -> tuple[list[str], tuple[int, int]]:
    """A name for each column, and which two hold the ends."""
    opening = table.opening()
    for number, cells in opening:
        if len(extra := filled(cells)[2:]) > 1 or (extra and not re.match(r"\W?\.?\d", extra[0])):
            cause = f"is not an edge; if it is, {NAME_THE_ENDS}; {OR_ADJACENCY_LIST}; {OR_MATRIX}"
            raise line_error(number, cells, cause)
    number, cells = opening[0]
    last_varies = len({row[-1] for _, row in opening}) > 1
    if len(filled(cells)) == 3 and _counts_rows(opening) and (last_varies or table.starts_quoted(number)):
        raise line_error(number, cells, f"may start with a row number; {NAME_THE_ENDS}; {OR_ADJACENCY_LIST}")
    margin = 0 if any(row[0] for _, row in opening) else cells.index(filled(cells)[0])
    return [""] * margin + ["source", "target", "weight"], (margin, margin + 1)


def headed_columns(table: Table, header: Row) -> tuple[list[str], tuple[int, int]]:
    """Each column's name, and which two hold the ends."""
    (number, names), opening = header, table.opening(after=header[0])
    one_more = all(len(row) == len(names) + 1 and row[-1] for _, row in opening)
    if one_more and (table.starts_quoted(opening[0][0]) or _counts_rows(opening)):
        names = ["", *names]  # R's write.table leaves row names without a heading
    if ends := end_columns(names):
        return names, ends
    named = [column for column, name in enumerate(names) if name]
    if len(named) < 2 or any("weight" not in names[column].lower() for column in named[2:]):
        cause = "should be an edge list's header; name two of its columns source and target"
        raise line_error(number, header[1], f"{cause} (a table of nodes is no network, and {OR_MATRIX})")
    return names, (named[0], named[1])
