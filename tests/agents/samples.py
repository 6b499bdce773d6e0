"""Files as each format wrote them. They must load for ever, so they are never made again."""

from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"
RUN = SAMPLES / "run-format-1"
CHECKPOINT = RUN / "agent.safetensors"
TOURNAMENT = SAMPLES / "tournament-format-1"
WITH_MEMORY = SAMPLES / "checkpoint-format-2-with-memory.safetensors"
OWN_MODULE = SAMPLES / "checkpoint-format-2-with-own-module.safetensors"
