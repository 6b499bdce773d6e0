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


def some_offer(prompt, dice):
    lines = "\n".join(section(prompt, "OR AN OFFER"))
    partner = dice.choice(details(re.search(r'^"to": (.*)', lines, re.MULTILINE)[1]))
    offer = {"to": partner}
    for side in ("give", "ask"):
        listed = re.findall(rf'^"{side}"(?: \w+ {partner})? can hold: (.*)', lines, re.MULTILINE)
        if listed:
            kind, _, words = dice.choice("; ".join(listed).split("; ")).partition(": ")
            offer[side] = {json.loads(kind): dice.choice(details(words))}
    return offer


def scripted_reply(prompt, dice, offering=0.3):
    if section(prompt, "OR AN OFFER") and dice.random() < offering:
        offer = some_offer(prompt, dice)
        table = re.search(r"^On the table, from your side: (.*)", prompt, re.MULTILINE)
        if not table or {"give": {}, "ask": {}} | offer != json.loads(table[1]):
            return json.dumps({"offer": offer, "say": "Think it over."})
    number = dice.choice(section(prompt, "YOUR LEGAL MOVES")).partition(":")[0]
    return f'I choose this one.\n```json\n{{"move": {number}}}\n```'
