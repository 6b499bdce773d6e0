"""Sit-downs: offers, counter-offers, goods, promises, and the ledger of who kept their word.

A game derives its record from `state.TalkState` or `state.WideTalkState` and its options from
`options.TalkOptions`, declares its terms in a `terms.Terms`, and gets the rules of a sit-down from
`sit_down.SitDown`. It judges promises itself, through `ledger`.
"""
