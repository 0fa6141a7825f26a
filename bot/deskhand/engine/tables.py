"""Records, laid out as a table."""

from functools import lru_cache

from deskhand.desk.expressions import ExpressionError, Template
from deskhand.desk.keys import title_of
from deskhand.desk.steps import TableKeys
from deskhand.engine.scope import TicketScope
from deskhand.engine.state import Ticket
from deskhand.engine.turn import Turn
from deskhand.messages.message import Row, Table
from deskhand.messages.text import as_link, plain

MOST_ROWS = 200


def lay_out(turn: Turn, ticket: Ticket, keys: TableKeys | None) -> Table | None:
    """A table with no rows is left out."""
    if keys is None:
        return None
    scope = turn.scope(ticket)
    records = turn.evaluator.items(keys.rows, scope)
    if len(records) > MOST_ROWS:
        raise ExpressionError(f"a table was given {len(records)} rows, and shows at most {MOST_ROWS}")
    if isinstance(keys.columns, dict):
        columns = {heading: cell if cell.node else _cell_of(cell.source) for heading, cell in keys.columns.items()}
    else:
        columns = {title_of(key.replace(".", " ")): _cell_of(key) for key in keys.columns}
    names = keys.rows.names.union(*(cell.names for cell in columns.values()))
    link = keys.link if not keys.link or keys.link.node or "://" in keys.link.source else _cell_of(keys.link.source)
    scopes = (scope.with_local("row", record) for record in records)
    rows = tuple(_row(turn, list(columns.values()), link, row_scope) for row_scope in scopes)
    return Table(tuple(columns), rows, sensitive=scope.any_sensitive(names)) if rows else None


def _row(turn: Turn, cells: list[Template], link: Template | None, scope: TicketScope) -> Row:
    texts = tuple(plain(turn.evaluator.text(cell, scope)) for cell in cells)
    return Row(texts, as_link(turn.evaluator.text(link, scope)) if link else "")


@lru_cache(maxsize=1024)
def _cell_of(key: str) -> Template:
    """A record that lacks any key on the way has an empty cell."""
    value = "row"
    for part in key.removeprefix("row.").split("."):
        value = f"({value}[{part!r}] | default)"
    return Template(f"{{{{ {value} }}}}")
