"""A player that sees nothing but the words of a prompt."""

import json
import re


def section(prompt, title):
    found = re.search(rf"^{title}\n(.*?)\n\n", prompt, re.DOTALL | re.MULTILINE)
    return found[1].splitlines() if found else []


def details(words):
    if span := re.fullmatch(r"(\d+) to (\d+)", words):
        return list(range(int(span[1]), int(span[2]) + 1))
    return [json.loads(each) for each in re.findall(r'"[^"]*"|\d+|true', words)]


def terms_listed(prompt, side, partner):
    """{kind: its details in words}, from the menu of a full or a brief prompt."""
    terms = {}
    for line in section(prompt, "OR AN OFFER"):
        heading, _, listed = line.partition(": ")
        named = re.findall(r"p(?:layer_)?(\d)", heading)
        if side in heading and (not named or partner[-1] in named):
            for term in listed.split("; "):
                kinds, words = re.split(": | = ", term, maxsplit=1)
                terms |= dict.fromkeys(kinds.replace('"', "").split(", "), words)
    return terms


def some_offer(prompt, dice):
    to = next(line for line in section(prompt, "OR AN OFFER") if re.match('"?to"?: ', line))
    partner = dice.choice(re.findall(r"p(?:layer_)?\d", to))
    offer = {"to": partner}
    for side in ("give", "ask"):
        if terms := terms_listed(prompt, side, partner):
            kind, words = dice.choice(list(terms.items()))
            offer[side] = {kind: dice.choice(details(words))}
    return offer


def scripted_reply(prompt, dice, offering=0.3):
    if section(prompt, "OR AN OFFER") and dice.random() < offering:
        offer = some_offer(prompt, dice)
        table = re.search(r"from your side.*?: (.*)", prompt)
        if not table or any(offer.get(s, {}) != json.loads(table[1])[s] for s in ("give", "ask")):
            return json.dumps({"offer": offer, "say": "Think it over."})
    number = dice.choice(section(prompt, "YOUR LEGAL MOVES")).partition(":")[0]
    return f'I choose this one.\n```json\n{{"move": {number}}}\n```'
