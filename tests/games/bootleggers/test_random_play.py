from benchmarks.bootleggers_usage import usage


def test_random_games_end_with_all_accounted_for_and_use_every_card_and_term(version):
    counts = usage(f"bootleggers-v{version}", games=(200, 100)[version])
    assert len(counts) == 30 + (12, 16)[version]
    assert [name for name, count in counts.items() if count == 0] == []
