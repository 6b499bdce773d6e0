"""Any game in words alone: a briefing, a prompt for each turn, and a reply in JSON."""

from mobzoo.text.briefings import briefing, instructions
from mobzoo.text.conversation import Conversation
from mobzoo.text.prompts import listed_moves, prompt
from mobzoo.text.replies import Reply, play, read, write

__all__ = [
    "Conversation",
    "Reply",
    "briefing",
    "instructions",
    "listed_moves",
    "play",
    "prompt",
    "read",
    "write",
]
