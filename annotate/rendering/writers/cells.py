from annotate.rendering.blocks import Chart, Figure, Table


def text_of(cell: str | Figure) -> str:
    return cell if isinstance(cell, str) else cell.text


def with_detail(cell: str | Figure) -> str:
    if isinstance(cell, str) or not cell.detail:
        return text_of(cell)
    return f"{cell.text} {cell.detail}" if cell.detail.startswith("±") else f"{cell.text} ({cell.detail})"


def numeric_columns(table: Table) -> list[bool]:
    """Those that are set flush right: they have a figure that is a number, or is undefined."""
    numeric = [False] * len(table.columns)
    for row in table.rows:
        for place, cell in enumerate(row[1 : len(numeric)], 1):
            numeric[place] |= isinstance(cell, Figure) and (cell.value is not None or not cell.text[:1].isalpha())
    return numeric


def as_table(block: Table | Chart) -> Table:
    if isinstance(block, Table):
        return block
    rows = zip(block.categories, *(series.points for series in block.series), strict=True)
    return Table(block.name, block.caption, ["", *(series.name for series in block.series)], list(map(list, rows)))
