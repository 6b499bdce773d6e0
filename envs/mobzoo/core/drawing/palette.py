"""The colours of every drawing. No meaning rests on a colour alone."""

# Okabe and Ito's colours for colour-blind readers, with their black as a dark grey. They are in
# the order of the box whose moves name colours: blue, yellow, grey, brown, green.
SEAT_COLOURS = ("#0072b2", "#f0e442", "#55595e", "#d55e00", "#009e73", "#cc79a7")
SKY, ORANGE = "#56b4e9", "#e69f00"

FELT = "#1b3532"
NIGHT = "#12191c"
GOLD = "#dcb967"
GLOW = "#ffc21a"
PAPER = "#f6f0df"
WHITE = "#fffdf7"
SHADE = "#e6dcc3"
LINE = "#b5a888"
FAINT = "#675f4c"
INK = "#1f2326"
WOOD = "#c9975a"
LEATHER = "#8a5629"
GOOD = "#00664b"
BAD = "#a83800"
WATER = "#17557f"


def ink_on(colour: str) -> str:
    """Dark or light lettering, whichever reads better on a colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else WHITE


def tint(colour: str, share: float = 0.25, base: str = WHITE) -> str:
    """Some of a colour, mixed into another."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(base[1:]), strict=True)
    return "#" + bytes(round(own * share + other * (1 - share)) for own, other in pairs).hex()
