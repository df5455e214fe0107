"""GoGui's extensions: with them it takes the board, the legal moves and the result from us, and not from Go."""

import re

from engine.grid.spec import PRESETS
from engine.identity import NAME
from protocol.goban import COLOURS
from protocol.gtp import paint
from protocol.gtp.match import GtpMatch
from protocol.gtp.table import CommandTable

ANALYZE_COMMANDS = """\
gfx/Allowed Area/ninefold-area
gfx/Move Values/ninefold-values
var/Best Line/ninefold-line
string/Solve/ninefold-solve
string/Search Limits/ninefold-limits %o
param/Options/ninefold-option
string/Position String/ninefold-position
string/Explain Last Failure/ninefold-explain"""
DIGITS_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")

COMMANDS = CommandTable()
plain = COMMANDS.plain

plain("gogui-analyze_commands")(lambda _: ANALYZE_COMMANDS)
plain("gogui-interrupt")(lambda _: None)  # that it is listed tells GoGui to send `# interrupt`
plain("gogui-title")(lambda match: f"{NAME}, {match.game.spec}")
plain("gogui-rules_board_size")(lambda match: str(match.goban.size))
plain("gogui-rules_board")(lambda match: "\n".join(map(" ".join, match.stones())))
plain("gogui-rules_board_gfx")(paint.board)
plain("gogui-rules_side_to_move")(lambda match: COLOURS[match.game.turn])
plain("gogui-rules_legal_moves")(lambda match: " ".join(map(match.goban.vertex, match.game.moves())))
plain("gogui-rules_final_result")(lambda match: f"{match.status()}." if match.game.over else "The game is not over.")


@plain("gogui-rules_game_id")
def game_id(match: GtpMatch) -> str:
    """One capitalised word. GoGui keeps its old ruler for a program with the same id, so each spec has its own."""
    spec = str(match.game.spec)
    name = next((name for name, parts in PRESETS.items() if parts == spec), f"grid {spec}")
    return re.sub("[^a-z]", "", name.lower().translate(DIGITS_AS_LETTERS)).title()
