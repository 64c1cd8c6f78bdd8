"""Generates a campaign of any size, with one turn of orders."""

from __future__ import annotations

import json
import math

TERRAINS = ["field", "forest", "hills", "city", "field", "metal", "mountains"]
UNITS = '["Lord{n} hq 100 pts{tags}", "Left{n} troops 10 models 200 pts lost 2", "Right{n} troops 10 models 200 pts"]'


def hex_name(column: int, row: int) -> str:
    return f"{chr(64 + column // 26) if column >= 26 else ''}{chr(65 + column % 26)}{row + 1}"


def scenario(players: int, columns: int, rows: int, orders: int) -> str:
    """Each player has a square of land. Neighbours march at each other, so there are battles and scouting."""
    lines = (" ".join(TERRAINS[(row * 3 + column) % 7] for column in range(columns)) for row in range(rows))
    text, turn = 'map = """\n' + "\n".join(lines) + '\n"""\n', "\n[[turn]]\n"
    per_player, side = orders // players, math.isqrt(columns * rows // players)
    for player in range(players):
        down, across = divmod(player, columns // side)
        heading = -1 if across % 2 else 1
        front_first = list(range(across * side, across * side + side))[::-heading]
        cells = [(column, down * side + row) for row in range(side) for column in front_first]
        land, citadel = [hex_name(*cell) for cell in cells], hex_name(*cells[len(cells) // 2 + side // 2])
        text += f'\n[[player]]\nname = "P{player}"\ncitadel = "{citadel}"\nowns = {json.dumps(land)}\n'
        text += "treasury = 100000\n"
        block = []
        for group, (column, row) in enumerate(cells[: -(-per_player // 5)]):
            kind, units = "line", UNITS.format(n=group, tags=" hero" if group == 0 else "")
            if group % 4 == 2:
                kind, units = "stealth", f'["Left{group} elite 5 models 500 pts lost 1 infiltrate"]'
            text += f'[[player.group]]\nname = "G{group}"\nkind = "{kind}"\nat = "{land[group]}"\nunits = {units}\n'
            step = hex_name(min(column + heading, columns - 1), row)
            block += [f"replenish Left{group}", f'equip Left{group} 5 pts "kit"', f"build outpost {land[group]}"]
            block += [f"fallback G{group} {citadel}", f"move G{group} {step}"]
        turn += f"orders.P{player} = '''\n" + "\n".join(block[:per_player]) + "\n'''\n"
    return text + turn
